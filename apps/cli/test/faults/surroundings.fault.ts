import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ENGINES } from "../harness.js";
import { Rig, sample, until } from "./rig.js";

const HOUR_MS = 3_600_000;

async function withAgents(engine, names = ["a", "b"], env = {}) {
  const rig = new Rig({ engine, env });
  await rig.boot();
  const sessions = {};
  for (const name of names) sessions[await rig.agent(name)] = name;
  return { rig, sessions };
}

/** Ends the server and its panes with no warning, as a power cut does. */
async function cutPower(rig, engine) {
  const tmux = engine === "tmux" && Number(rig.tmux("display", "-p", "#{pid}"));
  await rig.kill();
  if (tmux) process.kill(tmux, "SIGKILL");
}

function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch {
    // It went with its terminal.
  }
}

describe.each(ENGINES)("on the %s engine", (engine) => {
  test("a saved session that is cut short gives way to the save before", async () => {
    const { rig, sessions } = await withAgents(engine);
    for (const share of [0, ...sample(fc.nat(98), 2)]) {
      await rig.stop();
      const whole = readFileSync(rig.paths.sessionFile);
      const cut = whole.subarray(0, Math.floor((whole.length * share) / 100));
      writeFileSync(rig.paths.sessionFile, cut);
      await rig.boot();
      const [warning] = (await rig.call("server.info")).server.warnings;
      expect(readFileSync(/moved to (\S+)\. /.exec(warning)[1])).toEqual(cut);
      await rig.expectResumed(sessions);
    }
  });

  test("a stale socket and locks from before the clock was set back stop no start", async () => {
    const { rig, sessions } = await withAgents(engine);
    await cutPower(rig, engine);
    for (const file of [rig.paths.socketPath, join(rig.paths.sessionDir, "session.owner")]) {
      const later = new Date(Date.now() + HOUR_MS);
      mkdirSync(`${file}.lock`);
      utimesSync(`${file}.lock`, later, later);
    }
    await rig.boot();
    await rig.expectResumed(sessions);
  });

  test.each([".config/nagi", ".local/state/nagi"])("%s may vanish under it", async (folder) => {
    const { rig, sessions } = await withAgents(engine);
    const script = await rig.install("claude");
    const config = readFileSync(rig.paths.configFile);
    rig.server.child.kill("SIGSTOP");
    rmSync(join(rig.home, folder), { recursive: true, maxRetries: 5 });
    rig.server.child.kill("SIGCONT");

    await until(() => rig.call("ping"));
    // Even with no report to prompt it.
    await until(() => expect(readFileSync(rig.paths.sessionFile, "utf8")).toContain('"b"'));
    expect(await rig.report("w1:p1", "c")).toEqual({ type: "ok" });
    await until(() => readdirSync(rig.dropDir));
    await rig.hook(script, "w2:p1", { session_id: "d" });
    Object.assign(sessions, { "w1:p1": "c", "w2:p1": "d" });
    await until(async () => expect(await rig.sessions()).toEqual(sessions));
    if (engine === "tmux") await until(() => rig.tmux("list-panes"));
    await until(async () => expect((await rig.call("server.info")).server.warnings).toEqual([]));

    await cutPower(rig, engine);
    writeFileSync(rig.paths.configFile, config);
    await rig.boot();
    await rig.expectResumed(sessions);
  });

  test("a hook whose drop folder has vanished reports on the socket", async () => {
    const { rig } = await withAgents(engine, ["a"]);
    const script = await rig.install("claude");
    rig.server.child.kill("SIGSTOP");
    rmSync(rig.dropDir, { recursive: true });
    await rig.hook(script, "w1:p1", { session_id: "b" });
    rig.server.child.kill("SIGCONT");
    await until(async () => expect(await rig.sessions()).toEqual({ "w1:p1": "b" }));
    await until(() => readdirSync(rig.dropDir));
    await rig.hook(script, "w1:p1", { session_id: "c" });
    await until(async () => expect(await rig.sessions()).toEqual({ "w1:p1": "c" }));
  });

  test("a hung server that wakes to find a successor leaves the session to it", async () => {
    const { rig, sessions } = await withAgents(engine);
    const hung = rig.server;
    hung.child.kill("SIGSTOP");
    rmSync(rig.paths.socketPath);
    const { child } = await rig.boot();
    await until(async () => expect(await rig.report("w1:p1", "c")).toEqual({ type: "ok" }));
    hung.child.kill("SIGCONT");
    await until(() => expect(hung.child.exitCode).toBe(0));
    await until(async () => expect((await rig.call("server.info")).server.pid).toBe(child.pid));

    await cutPower(rig, engine);
    await rig.boot();
    await rig.expectResumed({ ...sessions, "w1:p1": "c" });
  });

  test("reports that count by the clock are heard after it was set back", async () => {
    const { rig } = await withAgents(engine, ["a"]);
    const at = (offset) => BigInt(Date.now() + offset) * 1_000_000n;
    const title = (text, seq) =>
      rig.call("pane.report_metadata", { pane_id: "w1:p1", source: "mine", title: text, seq });
    await rig.report("w1:p1", "b", { seq: at(0) });
    await title("before", at(0));
    await rig.probe(`clock ${-HOUR_MS}`);

    expect(await title("after", at(-HOUR_MS))).toEqual({ type: "ok" });
    expect(await rig.report("w1:p1", "c", { seq: at(-HOUR_MS) })).toEqual({ type: "ok" });
    expect(await rig.report("w1:p1", "late", { seq: at(-2 * HOUR_MS) })).toHaveProperty("ignored");
    await cutPower(rig, engine);
    await rig.boot({ CLOCK_OFFSET_MS: `${-2 * HOUR_MS}` });
    await rig.expectResumed({ "w1:p1": "c" });
  });

  test("panes that die just before the server, as at shutdown, come back", async () => {
    const { rig, sessions } = await withAgents(engine, ["a", "b", "c"]);
    const victims = Object.keys(sessions).flatMap((id) => [`${id} pid`, `${id} shell`]);
    const shutdown = fc.record({
      order: fc.shuffledSubarray(victims, { minLength: victims.length }),
      name: fc.constantFrom("SIGTERM", "SIGHUP", "SIGKILL"),
      ms: fc.nat(150),
    });
    for (const [round, { order, name, ms }] of sample(shutdown, 6).entries()) {
      const targets = order
        .map((each) => each.split(" "))
        .map(([paneId, which]) => rig.starts(paneId).at(-1)[which]);
      const tmux = engine === "tmux" && Number(rig.tmux("display", "-p", "#{pid}"));
      await rig.probe("linger");
      for (const pid of targets) signal(pid, name);
      // The server has either seen them go, or is still finding out.
      const noticed = async () => (await rig.call("agent.list")).agents;
      if (round % 3 === 0) await until(async () => expect(await noticed()).toEqual([]));
      await sleep(ms);
      await rig.kill(round % 2 ? "SIGKILL" : "SIGTERM");
      if (tmux && round % 2) signal(tmux, "SIGKILL");
      await rig.boot();
      await rig.expectResumed(sessions);
    }
  });

  test("a conversation that two panes hold returns where it was running", async () => {
    const { rig } = await withAgents(engine, ["a"]);
    await rig.stop();
    const config = readFileSync(rig.paths.configFile, "utf8");
    writeFileSync(rig.paths.configFile, `${config}[session]\nresume_agents_on_restore = false\n`);
    await rig.boot();
    await rig.agent("a");
    await cutPower(rig, engine);
    writeFileSync(rig.paths.configFile, config);
    await rig.boot();
    expect(await rig.sessions()).toEqual({ "w1:p1": undefined, "w2:p1": "a" });
  });

  test("a home too long for a socket is named, and works with a short socket path", async () => {
    const rig = new Rig({ engine });
    const deep = join(rig.home, "d".repeat(120));
    const env = { XDG_CONFIG_HOME: deep, NAGI_CONFIG_PATH: rig.paths.configFile };
    const refused = await rig.launch(env).finished;
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/too long.*NAGI_SOC/) });

    const short = { ...env, NAGI_SOCKET_PATH: rig.paths.socketPath };
    await rig.boot(short);
    await rig.agent("a");
    await cutPower(rig, engine);
    await rig.boot(short);
    await rig.expectResumed({ "w1:p1": "a" });
  });
});

test("events dropped on either side of a clock set back keep their order", async () => {
  const { rig } = await withAgents("embedded", ["a"]);
  const script = await rig.install("claude");
  await rig.kill();
  // No program can date a file's birth, so the newer event is written first, and the server's
  // clock is put between the two. It stands still there, however long the start takes.
  await rig.hook(script, "w1:p1", { session_id: "newer" });
  const between = Date.now();
  await sleep(1500);
  await rig.hook(script, "w1:p1", { session_id: "older" });
  await rig.boot({ CLOCK_STOPPED_AT: `${between}` });
  await rig.expectResumed({ "w1:p1": "newer" });
});

describe.runIf(ENGINES.includes("tmux"))("under tmux", () => {
  test("agents return once, each time the tmux server is killed", async () => {
    const rig = new Rig({ engine: "tmux" });
    rig.write("stubborn", "");
    await rig.boot();
    const sessions = { [await rig.agent("a")]: "a", [await rig.agent("b")]: "b" };
    for (const [round, name] of ["SIGKILL", "SIGTERM", "SIGKILL"].entries()) {
      sessions["w1:p1"] = `a${round}`;
      await rig.report("w1:p1", sessions["w1:p1"]);
      process.kill(Number(rig.tmux("display", "-p", "#{pid}")), name);
      await until(() => expect(rig.starts("w2:p1")).toHaveLength(round + 2));
      await rig.expectResumed(sessions);
    }
    await rig.stop();
    await until(() => expect(rig.processes()).toEqual([]));
  });

  test("a pane that was killed while no server ran comes back", async () => {
    const { rig, sessions } = await withAgents("tmux");
    await rig.kill();
    const [{ pid, shell }] = rig.starts("w1:p1");
    for (const each of [shell, pid]) signal(each, "SIGKILL");
    await until(() => expect(rig.tmux("list-panes", "-a", "-F", "#{pane_dead}")).toContain("1"));
    await rig.boot();
    await until(() => expect(rig.starts("w1:p1").at(-1).args).toBe("--resume a"));
    expect(await rig.sessions()).toEqual(sessions);
    expect(rig.starts("w2:p1")).toHaveLength(1);
  });
});
