import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { ENGINES, type Sandbox, sandbox } from "./harness.js";
import { user } from "./user.js";

function isRunning(pid: number): boolean {
  return /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`]).stdout.toString());
}

/** Starts an agent that has a conversation and ignores a hang-up. Gives its pid and its server's. */
async function startAgent(box: Sandbox, env: Record<string, string>) {
  const script = "trap '' HUP; echo pid=$$; while :; do sleep 1; done";
  if (!existsSync(join(box.home, "bin/claude"))) box.program("claude", script);
  await box.result("agent start review -- claude", { env });
  await expect
    .poll(async () => (await box.result("pane get w1:p1", { env })).pane.agent)
    .toBe("claude");
  const report = "pane report-agent-session w1:p1 --source nagi:claude --agent claude";
  expect(await box.run(`${report} --agent-session-id abc`, { env })).toMatchObject({
    code: 0,
    stderr: "",
  });
  const screen = async () => (await box.run("pane read w1:p1", { env })).stdout;
  await expect.poll(screen).toMatch(/pid=\d+/);
  const agent = Number(/pid=(\d+)/.exec(await screen())[1]);
  const server: number = (await box.result("server status", { env })).server.pid;
  onTestFinished(() => {
    for (const pid of [agent, server].filter(isRunning)) process.kill(pid, "SIGKILL");
  });
  return { agent, server };
}

describe.each(ENGINES)("on the %s engine", (engine) => {
  test("it ends running, hung and crashed sessions, and --purge leaves nothing", {
    timeout: 120_000,
  }, async () => {
    const box = sandbox({ engine });
    const running = await startAgent(box, { NAGI_SOCKET_PATH: join(box.home, "own.sock") });
    const hung = await startAgent(box, { NAGI_SESSION: "hung" });
    const crashed = await startAgent(box, { NAGI_SESSION: "lost" });
    process.kill(hung.server, "SIGSTOP");
    process.kill(crashed.server, "SIGKILL");

    const { code, stdout, stderr } = await box.run("uninstall --yes --purge --json");
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout).servers).toMatchObject([
      { session: "default", state: "running", agents: [{ name: "review" }] },
      { session: "hung", state: "hung" },
      { session: "lost", state: "crashed" },
    ]);
    const pids = [running, hung, crashed].flatMap(Object.values);
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
    // A file that the server has learnt to write belongs in own-files.ts.
    expect(JSON.parse(stdout).files.kept).toEqual([]);
    expect([box.paths.configDir, box.paths.stateDir].filter(existsSync)).toEqual([]);
    expect(readdirSync(box.home).filter((name) => name.startsWith("own"))).toEqual([]);
  });

  test("it refuses in a pane, also without the pane's variables", async () => {
    const box = sandbox({ engine });
    await box.start();
    const pane = await box.openPane();
    await box.type(pane, 'env -i HOME="$HOME" PATH="$PATH" nagi uninstall --yes; echo "exit $?"');
    await expect.poll(() => box.text(pane)).toMatch(/closes every pane.*exit 1/s);
  });
});

test("it asks, and only a yes goes ahead", async () => {
  const box = sandbox();
  const server = await box.start();
  for (const keys of ["\r", "no\r", "\x03", "\x04"]) {
    const doubter = user(box, ["uninstall"]);
    await doubter.sees(/the default session.*Go ahead\? \[y\/N\]/s);
    await doubter.press(keys, /Nothing was changed.*exit 1, sane/s);
  }
  expect(isRunning(server)).toBe(true);
  const leaver = user(box, ["uninstall"]);
  await leaver.sees("Go ahead?");
  await leaver.press("y\r", /Stopped the default session.*remove the package.*exit 0, sane/s);
  await expect.poll(() => isRunning(server)).toBe(false);
});

test("it leaves the server of another home alone", async () => {
  const [box, other] = [sandbox(), sandbox()];
  const pid = await other.start();
  const env = { NAGI_SOCKET_PATH: other.paths.socketPath };
  expect((await box.run("uninstall --yes --purge", { env })).code).toBe(0);
  expect((await other.result("server status")).server.pid).toBe(pid);
});
