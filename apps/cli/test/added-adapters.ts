import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import type { Sandbox } from "./harness.js";

/** An adapter's module. `extra` runs once `adapter` exists, and may change it. */
export function adapterSource(id: string, extra = ""): string {
  return `import { defineAdapter, hookScript, jsonHooks } from "@nagi/core";
    const script = hookScript({
      path: "hook.sh",
      events: {
        sessionId: ["session_id"],
        rules: [{ on: ["Start"], does: ["identify"] }, { on: ["Ask"], does: ["ask"] }],
      },
    });
    const adapter = defineAdapter({
      id: "${id}",
      displayName: "The ${id} agent",
      packageVersion: "3.0.0",
      authority: "lifecycle",
      process: { executables: ["${id}"] },
      configDir: { default: "~/.${id}" },
      changes: [
        script,
        jsonHooks({ file: "settings.json", label: "settings", script, at: [], events: script.eventNames, entry: (command) => ({ command }) }),
      ],
      screen: [{ id: "busy", state: "working", contains: "crunching" }],
      resumeCommand: (session) => ["${id}", "--resume", session],
    });
    ${extra}
    export default adapter;`;
}

/** Writes a package, and returns its directory. */
export function writePackage(box: Sandbox, name: string, source: string, manifest = {}): string {
  const fields = { name, version: "3.0.0", type: "module", exports: "./index.js", ...manifest };
  box.write(`packages/${name}/package.json`, JSON.stringify(fields));
  return dirname(box.write(`packages/${name}/index.js`, source));
}

export function tarballOf(directory: string): string {
  const tarball = `${directory}.tgz`;
  const folder = directory.slice(dirname(directory).length + 1);
  execFileSync("tar", ["-czf", tarball, "-C", dirname(directory), folder]);
  return tarball;
}

/** Puts directories on the list with no check, as if they had broken since they were added. */
export function enlist(box: Sandbox, ids: string[]): void {
  const adapters = ids.map((id) => ({ id, package: id, path: join(box.home, "packages", id) }));
  box.write(".config/nagi/adapters.json", JSON.stringify({ version: 1, adapters }));
}
