import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify, stripVTControlCharacters } from "node:util";
import { spawn as spawnPty } from "@lydell/node-pty";
import { afterAll, onTestFinished } from "vitest";
import { sandbox } from "../../cli/test/harness.js";
import { ROOT } from "../src/workspace.js";

/** An empty directory outside the checkout, which lasts for the file or suite that asks for it. */
export function emptyDirectory(): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "nagi-outside-")));
  afterAll(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

const stubs = emptyDirectory();
for (const name of ["cc", "c++", "gcc", "g++", "clang", "make", "pnpm"]) {
  const script = `#!/bin/sh\necho "a user may have no ${name}" >&2\nexit 127\n`;
  writeFileSync(join(stubs, name), script, { mode: 0o755 });
}

/** A user's shell: their npm settings and cache, no compiler, and nothing that this run added. */
const USER_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_|pnpm_|VITEST|NODE_(ENV|PATH)$)/.test(name),
    ),
  ),
  PATH: [
    stubs,
    ...process.env.PATH.split(":").filter((dir) => !/node_modules\/\.bin/.test(dir)),
  ].join(":"),
  ...(process.env.npm_config_registry && { npm_config_registry: process.env.npm_config_registry }),
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_prefer_offline: "true",
  // Any step that asked a registry for one of Nagi's packages would fail.
  "npm_config_@nagi:registry": "nagi-is-not-published",
};

/** Runs shell lines that must all succeed, and returns their output. */
export async function sh(script: string, cwd: string, env = {}): Promise<string> {
  const options = { cwd, env: { ...USER_ENV, ...env }, maxBuffer: 2 ** 26 };
  try {
    return (await promisify(execFile)("bash", ["--norc", "-euc", script], options)).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** A scratch home whose `nagi` is an installed one. `nagi(...)` runs it, and must succeed. */
export function homeWith(prefix: string, options?) {
  const box = sandbox(options);
  const bin = join(prefix, "bin/nagi");
  box.program("node", `exec '${process.execPath}' "$@"`);
  box.program("nagi", `exec '${bin}' "$@"`);
  const nagi = async (...args: string[]) => {
    const { code, stdout, stderr } = await box.spawn([bin, ...args]).finished;
    if (code !== 0 || stderr) throw new Error(`nagi ${args.join(" ")} gave ${code}: ${stderr}`);
    return stdout;
  };
  /** Runs it on a terminal. The result gives all that it has drawn so far. */
  const onTerminal = (...args: string[]) => {
    const pty = spawnPty(bin, args, { cols: 120, rows: 40, cwd: box.home, env: box.env });
    onTestFinished(() => pty.kill("SIGKILL"));
    let drawn = "";
    pty.onData((data) => {
      drawn += data;
    });
    return () => stripVTControlCharacters(drawn);
  };
  return { box, nagi, onTerminal };
}

/** The fenced blocks of one language in a Markdown file. */
export function codeBlocks(page: string, language: string): string[] {
  const pattern = new RegExp(`(?<=^\`\`\`${language}\n).*?(?=^\`\`\`)`, "gms");
  return readFileSync(join(ROOT, page), "utf8").match(pattern) ?? [];
}

export function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
