import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { builtInAdapters } from "../src/registry.js";
import { adapterSource, enlist, writePackage } from "./added-adapters.js";
import { sandbox } from "./harness.js";

/** By id: the code that breaks it, the cause that must be named, and its manifest's own fields. */
const BROKEN = {
  throws: ["throw new Error('oops')", "oops"],
  exits: ["process.exit(3)", "ended its process with status 3"],
  prints: ["console.log('hello')", "prints when imported: hello"],
  waits: ["await new Promise(() => {})", "never settles"],
  lacks: ["delete adapter.status", "has no status method"],
  misshapen: ["adapter.process = { executables: [7] }", "process.executables.0 in its adapter"],
  pattern: ["adapter.screen[0].regex = '('", 'rule 1 ("busy"), key regex'],
  clashes: ["adapter.aliases = ['Codex']", "belongs to the built-in codex adapter"],
  renamed: ["adapter.id = 'other'", "its id has changed to other"],
  future: ["", "needs @nagi/core ^99", { peerDependencies: { "@nagi/core": "^99" } }],
  unbuilt: ["", "Cannot find module", { exports: "./dist/index.js" }],
};

function prepare(box, cases) {
  for (const [id, [code, , manifest]] of Object.entries(cases)) {
    writePackage(box, id, adapterSource(id, code), manifest);
  }
  enlist(box, Object.keys(cases));
}

it("names and skips each broken adapter, and keeps the rest", async () => {
  const box = sandbox();
  prepare(box, { ...BROKEN, good: ["setInterval(() => {}, 1000)"] });
  const { code, stdout, stderr } = await box.run("integration status --json");
  expect(code).toBe(0);
  expect(JSON.parse(stdout).slice(builtInAdapters.length)).toMatchObject([
    { id: "good", state: "not-installed" },
  ]);
  for (const [id, [, cause]] of Object.entries(BROKEN)) {
    expect(stderr.split("\n").find((line) => line.includes(`adapter ${id} `))).toContain(cause);
  }
  expect((await box.run("adapter remove throws")).stdout).toContain("Removed throws");
});

it("starts the server in spite of an adapter that hangs or exits, and says so", async () => {
  const box = sandbox();
  // As deaf as an endless loop, without taking a core from the other tests.
  const hangs = ["Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)"];
  prepare(box, { hangs, exits: BROKEN.exits });
  const { code, stderr } = await box.run("server start");
  expect(code).toBe(0);
  expect(stderr).toMatch(/adapter hangs .* no answer in 10 s.*\n.*adapter exits /);
  expect(await box.openPane()).toBe("w1:p1");
});

it("names an adapter whose methods fail, and serves the other agents", async () => {
  const box = sandbox();
  const code = `adapter.detect = () => { throw new Error("oops") };
    adapter.status = async () => ({ state: "fine" });
    adapter.diagnose = () => process.exit(1);
    adapter.install = () => new Promise(() => setTimeout(() => { throw "later" }));`;
  prepare(box, { acme: [code] });
  expect(await box.run("integration status --json")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("in detect: oops"),
  });
  const status = await box.run("integration status");
  expect(status.stdout).toMatch(/^claude: not installed.*^acme: broken \(acme failed in status/ms);
  expect((await box.run("integration doctor")).stdout).toContain("acme failed in diagnose");
  expect(await box.run("integration install acme claude --create-dir")).toEqual({
    code: 1,
    stdout: expect.stringContaining("installed claude"),
    stderr: "Cannot install acme: its adapter failed (later).\n",
  });
});

/** Adds `acme` to a running server, and starts a stand-in that reports a session and a prompt. */
async function runAcme(box, code = "") {
  await box.start();
  const directory = writePackage(box, "acme", adapterSource("acme", code));
  expect((await box.run(["adapter", "add", directory])).stdout).toContain("has reloaded");
  await box.run("integration install acme --create-dir");
  box.program(
    "acme",
    `echo "$*" >>"$HOME/launches"
    for event in Start Ask; do
      echo '{"hook_event_name":"'$event'","session_id":"s-1"}' | sh "$HOME/.acme/hook.sh"
    done
    while read -r _; do :; done`,
  );
  await box.result("agent start job -- acme");
  await expect
    .poll(() => box.pane("w1:p1"))
    .toMatchObject({ agent: "acme", agent_status: "blocked", agent_session: { value: "s-1" } });
  return directory;
}

it("has a running server detect, follow and restore a newly added agent", async () => {
  const box = sandbox();
  await runAcme(box);
  await box.run("server restart");
  await expect
    .poll(() => readFileSync(join(box.home, "launches"), "utf8"))
    .toBe("\n--resume s-1\n");
});

it("keeps the session of an adapter that fails in a restore", async () => {
  const box = sandbox();
  await runAcme(box, "adapter.resumeCommand = () => process.exit(1)");
  expect(await box.run("server restart")).toMatchObject({ code: 0 });
  await expect.poll(() => box.text("w1:p1")).toContain("the acme adapter gave no resume command");
  expect(readFileSync(box.paths.sessionFile, "utf8")).toContain("s-1");
});

it("sets aside screen rules that would stall the server", async () => {
  const box = sandbox();
  prepare(box, { acme: ["adapter.screen = [{ id: 'slow', state: 'idle', regex: '(a+)+$' }]"] });
  // It reports nothing, so its screen is read.
  box.program("acme", `echo ${"a".repeat(60)}!; while read -r _; do :; done`);
  await box.result("agent start job -- acme");
  const warnings = async () => (await box.client.request("server.info", {})).server.warnings.join();
  await expect.poll(warnings).toContain("Skipped the screen rules of acme");
});
