import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, it } from "vitest";
import { bundleTextForEsbuild } from "../../../tooling/bundle-text.js";
import { sandbox } from "./harness.js";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const readme = readFileSync(join(root, "packages/protocol/README.md"), "utf8");
const [clientExample, hostExample] = readme.match(/(?<=^```ts\n).*?(?=^```)/gms);

async function runExample(box, contents) {
  const outfile = join(box.home, "example.mjs");
  await build({
    stdin: { contents, loader: "ts", resolveDir: root },
    tsconfig: join(root, "tsconfig.json"),
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    mainFields: ["module", "main"],
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
    plugins: [bundleTextForEsbuild],
  });
  return box.spawn([process.execPath, outfile]);
}

it("the client example lists agents and wakes for a blocked one", async () => {
  const box = sandbox();
  await box.start();
  const pane_id = await box.openPane();
  const report = (state) =>
    box.client.request("pane.report_agent", { pane_id, source: "custom:a", agent: "a", state });
  await report("working");

  const { output, finished } = await runExample(box, clientExample);
  await expect.poll(() => output.stdout).toBe("w1:p1 working\n");
  // The example may not have subscribed yet, so the change is repeated until it has.
  const blockAgain = async () => {
    await report("working");
    await report("blocked");
    return output.stdout;
  };
  await expect.poll(blockAgain).toContain("w1:p1 needs you");
  expect((await finished).code).toBe(0);
});

it("the host example installs an integration and receives its session", async () => {
  const box = sandbox();
  box.write(".claude/settings.json", "{}");
  // Stands in for the agent: it runs the registered hook as the agent would.
  const agent = box.write(
    "agent.cjs",
    `const [{ hooks }] = require("./.claude/settings.json").hooks.SessionStart;
    const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s-1", source: "startup" });
    require("node:child_process").execSync(hooks[0].command, { input });`,
  );
  box.program("node", `exec '${process.execPath}' "$@"`);
  box.program("claude", `exec node '${agent}'`);

  const { finished } = await runExample(box, hostExample);
  expect(await finished).toMatchObject({ code: 0, stderr: "" });
  expect(readFileSync(join(box.home, "sessions.log"), "utf8")).toBe("s-1\n");
});
