import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { CLI, sandbox } from "./harness.js";

const REPORT = "pane report-agent w1:p1 --source custom:a --agent a";
const METADATA = "pane report-metadata w1:p1 --source user:a";

it.each([
  [2, "pane get", "missing required argument"],
  [2, "agent list --all", "unknown option"],
  [2, "server strat", "unknown command 'strat'"],
  [2, REPORT, "--state"],
  [2, METADATA, "Nothing to report"],
  [2, `${METADATA} --title a --clear-title`, "set and clear the title"],
  [2, `${METADATA} --token a=1 --clear-token a`, "set and clear the token a"],
  [2, "workspace create --env A", "KEY=VALUE"],
  [2, "agent explain --file screen.txt", "--file with --agent"],
  [1, `${REPORT} --state done`, "idle, working, blocked, unknown"],
  [1, `${REPORT} --state idle --seq 18446744073709551616`, "at most"],
  [1, "wait agent-status w1:p1 --status idle --timeout 5s", "a whole number"],
  [1, "pane split --ratio 1", "between 0 and 1"],
  [1, "--session ../x agent list", "cannot name a session"],
])("exits %i for: nagi %s", async (code, line, cause) => {
  const outcome = await sandbox().run(line);
  expect(outcome).toEqual({ code, stdout: "", stderr: expect.stringContaining(cause) });
  expect(outcome.stderr).not.toMatch(/^\s+at /m);
});

it.each([
  ["agent list", "nagi server start"],
  ["wait agent-status w1:p1 --status idle", "nagi server start"],
  ["--session work pane read w1:p1", "nagi --session work server start"],
])("with no server, nagi %s says in one line how to start it", async (line, start) => {
  const { code, stderr } = await sandbox().run(line);
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^No Nagi server is running .*: ${start}\n$`));
});

it.each([
  ["mkdir gone && cd gone && rmdir ../gone && nagi workspace create", "directory is gone"],
  [": >file && XDG_STATE_HOME=$HOME/file nagi server start", "not a directory"],
  ["nagi completion zsh 1</dev/null", "write"],
])("names in one line what the system refuses: %s", async (line, cause) => {
  const script = `nagi() { "$0" "$CLI" "$@"; }; ${line}`;
  const argv = ["/bin/sh", "-c", script, process.execPath];
  const { code, stderr } = await sandbox().spawn(argv, { env: { CLI } }).finished;
  expect([code, ...stderr.trimEnd().split("\n")]).toEqual([1, expect.stringContaining(cause)]);
});

it.each(["status", "doctor claude"])(
  "escapes C1 controls in integration %s --json",
  async (line) => {
    const box = sandbox();
    const dir = join(box.home, "a\u009b2J");
    const { stdout } = await box.run(`integration ${line} --json`, {
      env: { CLAUDE_CONFIG_DIR: dir },
    });
    expect(stdout).toContain("a\\u009b2J");
    expect(stdout).not.toContain("\u009b");
  },
);

it("stays quiet when its reader has left", async () => {
  const { child, finished } = sandbox().spawn([process.execPath, CLI, "completion", "zsh"]);
  child.stdout.destroy();
  expect(await finished).toMatchObject({ code: 0, stderr: "" });
});

it("lists agents and reports with the main bundle alone, so those load no adapter or schema", async () => {
  const box = sandbox();
  await box.start();
  await box.openPane();
  const alone = join(box.home, "nagi.cjs");
  copyFileSync(CLI, alone);
  copyFileSync(join(CLI, "../main.cjs"), join(box.home, "main.cjs"));
  for (const line of [`${REPORT} --state idle`, "agent list"]) {
    const { finished } = box.spawn([process.execPath, alone, ...line.split(" ")]);
    expect(await finished).toMatchObject({ code: 0, stderr: "" });
  }
});
