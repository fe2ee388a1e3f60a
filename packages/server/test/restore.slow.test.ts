import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { EmbeddedEngine } from "../src/terminals/embedded/embedded-engine.js";
import { EngineError } from "../src/terminals/engine-error.js";
import { inspector, parentsOf } from "./engine-harness.js";
import { ENGINES, HAS_TMUX, refusal, runningHost, standInAdapter } from "./server-harness.js";

async function withSession(engine, command = "drawn") {
  const host = await runningHost(engine);
  const cwd = host.directory("project");
  const { paneId, pid } = await host.agent(command, { cwd });
  await host.session(paneId, command.includes("hooked") ? "hooked" : "drawn", "s1");
  return { host, cwd, paneId, pid };
}

const started = (host, paneId, count) => expect.poll(() => host.starts(paneId)).toHaveLength(count);

describe.each(ENGINES)("on the %s engine", (engine) => {
  it("resumes with the safe flags and profile, again and again", async () => {
    const command = "PROFILE_DIR=/p API_KEY=secret drawn --model m --key secret 'my prompt'";
    const { host, cwd, paneId } = await withSession(engine, command);
    expect(host.saved().workspaces[0].panes[0].session.id).toBe("s1");
    expect(JSON.stringify(host.saved())).not.toMatch(/secret|my prompt/);
    for (const count of [2, 3]) {
      await host.restart();
      await started(host, paneId, count);
      expect(host.starts(paneId).at(-1)).toMatchObject({
        cwd,
        profile: "/p",
        args: "--resume s1 --model m",
      });
      await host.becomes(paneId, { agent: "drawn", agent_status: "idle", resumable: true });
      await host.session(paneId, "drawn", "s1");
    }
  });

  it("brings back ids, labels, directories and focus, and reuses no id", async () => {
    const host = await runningHost(engine);
    await host.shell({ label: "first" });
    await host.call("pane.split", { direction: "down" });
    await host.call("pane.split", { direction: "right", focus: true });
    await host.call("pane.rename", { pane_id: "w1:p3", label: "three" });
    await host.call("pane.split", { direction: "down" });
    await host.call("pane.close", { pane_id: "w1:p4" });
    await host.call("pane.close", { pane_id: await host.shell() });
    const cwd = host.directory("later");
    await host.run("w1:p1", "cd later; echo $((6 * 7))");
    await host.shows("w1:p1", "42");

    await host.restart();
    expect((await host.call("pane.list")).panes).toMatchObject([
      { pane_id: "w1:p1", cwd },
      { pane_id: "w1:p2" },
      { pane_id: "w1:p3", label: "three", focused: true },
    ]);
    expect((await host.call("workspace.list")).workspaces).toMatchObject([{ label: "first" }]);
    expect((await host.call("pane.split", { direction: "down" })).pane.pane_id).toBe("w1:p5");
    expect(await host.shell()).toBe("w3:p1");
  });

  it("leaves a shell that says why a resume failed, and tries again next time", async () => {
    const { host, paneId } = await withSession(engine);
    writeFileSync(join(host.home, "fail"), "");
    await host.restart();
    await host.shows(paneId, /no such conversation.*Could not resume drawn.*drawn --resume s1/s);
    await host.becomes(paneId, {
      agent_status: "unknown",
      resumable: false,
      agent_session: { value: "s1" },
    });
    rmSync(join(host.home, "fail"));
    await host.restart();
    await started(host, paneId, 2);
  });

  it("does not take a Ctrl+C soon after a resume for a failure", async () => {
    const { host, paneId } = await withSession(engine);
    await host.restart();
    await started(host, paneId, 2);
    await host.session(paneId, "drawn", "s1");
    await host.call("pane.send_keys", { pane_id: paneId, keys: ["ctrl+c"] });
    await expect.poll(async () => (await host.pane(paneId)).agent_session).toBeUndefined();
    const { read } = await host.call("pane.read", { pane_id: paneId, source: "visible" });
    expect(read.text).not.toContain("Could not resume");
  });

  it("keeps a pane that died just before the server stopped", async () => {
    const { host, paneId, pid } = await withSession(engine);
    const [shell] = await parentsOf(pid);
    process.kill(shell, "SIGKILL");
    await expect.poll(() => refusal(host.pane(paneId))).toBe("pane_not_found");
    await host.restart();
    await started(host, paneId, 2);
  });
});

it("passes a session id as one argument, never as code", async () => {
  const { host, paneId } = await withSession();
  const id = "a b'; touch $HOME/owned; `id`";
  await host.session(paneId, "drawn", id, { session_start_source: "clear" });
  await host.restart();
  await started(host, paneId, 2);
  expect(host.starts(paneId)[1].args).toBe(`--resume ${id}`);
  expect(readdirSync(host.home)).not.toContain("owned");
});

it("opens a conversation in one pane only", async () => {
  const { host, paneId } = await withSession();
  const twin = await host.shell();
  await host.session(twin, "drawn", "s1");
  await host.restart();
  await started(host, paneId, 2);
  await host.shows(twin, `open in ${paneId}`);
  expect(host.starts(twin)).toEqual([]);
});

it("ends an agent that outlived its pane before resuming it", async () => {
  const { host, paneId } = await withSession();
  await host.server.stop();
  const env = { NAGI_PANE_ID: paneId, NAGI_SOCKET_PATH: host.paths.socketPath };
  const [orphan, stranger] = [env, {}].map((variables) =>
    spawn("sleep", ["600"], { env: { ...host.env, ...variables } }),
  );
  onTestFinished(() => [orphan.kill(), stranger.kill()]);
  const file = join(host.paths.stateDir, "live.json");
  const [live] = JSON.parse(readFileSync(file, "utf8"));
  live.pid = stranger.pid;
  live.state.run.pid = orphan.pid;
  writeFileSync(file, JSON.stringify([live]));
  await host.start();
  expect([await inspector.state(orphan.pid), await inspector.state(stranger.pid)]).toEqual([
    "gone",
    "running",
  ]);
});

it("gives shells with resume turned off, and keeps the sessions", async () => {
  const { host, paneId } = await withSession();
  host.configure("[session]\nresume_agents_on_restore = false");
  await host.restart();
  await host.shows(paneId, "ready>");
  expect(await host.pane(paneId)).toMatchObject({
    resumable: false,
    agent_session: { value: "s1" },
  });
  expect(host.starts(paneId)).toHaveLength(1);
});

it.each([
  [
    "an integration that is too old in the pane's profile",
    {
      status: async ({ env }) => ({ state: "outdated", installedVersion: env.PROFILE_DIR ? 1 : 2 }),
    },
    /outdated \(v1 < v2\).*nagi integration install drawn/,
  ],
  [
    "an integration with no version",
    { status: async () => ({ state: "outdated" }) },
    /legacy < v2/,
  ],
  [
    "an adapter that throws",
    { status: () => null.x, resumeCommand: () => null.x },
    /gave no resume command/,
  ],
  ["a command that cannot be passed on", { resumeCommand: () => ["drawn", "\0"] }, /holds a NUL/],
  ["an adapter that is gone", { id: "other" }, /no adapter for drawn/],
])("does not resume with %s, and says so", async (_, overrides, message) => {
  const { host, paneId } = await withSession("embedded", "PROFILE_DIR=/p drawn");
  await host.restart({ adapters: [standInAdapter("drawn", overrides)] });
  await host.shows(paneId, message);
  expect(await host.pane(paneId)).toMatchObject({
    resumable: false,
    agent_session: { value: "s1" },
  });
});

it("does not resume outside a directory that is gone, until it is back", async () => {
  const { host, cwd, paneId } = await withSession();
  await host.server.stop();
  rmSync(cwd, { recursive: true });
  await host.start();
  await host.shows(paneId, `${cwd} is gone`);
  expect((await host.pane(paneId)).cwd).toBe(host.home);
  mkdirSync(cwd);
  await host.restart();
  await expect.poll(() => host.starts(paneId)[1]?.cwd).toBe(cwd);
});

it("sets a damaged file aside, and restores the save before it", async () => {
  const { host, paneId } = await withSession();
  await host.server.stop();
  writeFileSync(host.paths.sessionFile, '{"version": 1, "works');
  const { notices } = await host.start();
  const [, aside] = /corrupt.*moved to (\S+)\. /.exec(notices[0]);
  expect(readFileSync(aside, "utf8")).toBe('{"version": 1, "works');
  await started(host, paneId, 2);
});

it("leaves a newer file untouched, and saves beside it", async () => {
  const host = await runningHost();
  await host.server.stop();
  writeFileSync(host.paths.sessionFile, '{"version": 99}');
  const { notices } = await host.start();
  expect(notices).toEqual([expect.stringMatching(/session\.json.*newer.*format 99/)]);
  await host.shell();
  await host.restart();
  expect((await host.call("pane.list")).panes).toHaveLength(1);
  expect(readFileSync(host.paths.sessionFile, "utf8")).toBe('{"version": 99}');
});

it("does not acknowledge a session that it cannot save", async () => {
  const { host, paneId } = await withSession();
  const obstacle = `${host.paths.sessionFile}.new`;
  mkdirSync(obstacle);
  const report = () =>
    refusal(host.session(paneId, "drawn", "s2", { session_start_source: "clear" }));
  expect(await report()).toBe("internal_error");
  expect(host.server.notices).toEqual([expect.stringContaining("Cannot save")]);
  rmSync(obstacle, { recursive: true });
  expect([await report(), host.server.notices]).toEqual(["accepted", []]);
  expect(host.saved().workspaces[0].panes[0].session.id).toBe("s2");
});

it("warns in its answer of a change that it cannot save", async () => {
  const host = await runningHost();
  const pane_id = await host.shell();
  const obstacle = `${host.paths.sessionFile}.new`;
  mkdirSync(obstacle);
  for (const [method, params] of [
    ["workspace.create", {}],
    ["pane.rename", { pane_id, label: "a" }],
    ["pane.close", { pane_id }],
  ]) {
    expect((await host.call(method, params)).warning, method).toContain("Cannot save");
  }
  rmSync(obstacle, { recursive: true });
  expect(await host.call("workspace.create")).not.toHaveProperty("warning");
});

it("brings the other panes back when one cannot be opened, and keeps that one", async () => {
  const { host, paneId } = await withSession();
  const other = await host.shell();
  const spawning = vi.spyOn(EmbeddedEngine.prototype, "spawn");
  onTestFinished(() => spawning.mockRestore());
  spawning.mockRejectedValueOnce(new EngineError("spawn_failed", "no pty is left"));
  const { notices } = await host.restart();
  expect(notices).toEqual([
    `Cannot restore pane ${paneId}: no pty is left. It is kept for the next start.`,
  ]);
  expect((await host.call("pane.list")).panes).toMatchObject([{ pane_id: other }]);
  await host.restart();
  await started(host, paneId, 2);
});

describe.runIf(HAS_TMUX)("under tmux", () => {
  it("keeps the agents running when the next server has no tmux on PATH", async () => {
    const { host, paneId, pid } = await withSession("tmux");
    writeFileSync(host.paths.configFile, "");
    const poor = { env: { ...host.env, PATH: join(host.home, "bin") } };
    await host.server.stop({ keepPanes: true });
    expect((await host.start(poor)).engine).toBe("tmux");
    await host.becomes(paneId, { agent: "drawn" });

    // The first release did not note which tmux it used.
    await host.server.stop({ keepPanes: true });
    rmSync(join(host.paths.stateDir, "engine/tmux-program"));
    await expect(host.start(poor)).rejects.toThrow("still running in tmux");
    await host.start();
    expect(host.starts(paneId)).toMatchObject([{ pid }]);
  });

  it("adopts a running agent with its state and authority", async () => {
    const { host, paneId } = await withSession("tmux", "hooked");
    await host.report(paneId, "hooked", "blocked");
    await host.server.stop({ keepPanes: true });
    await host.start();
    expect((await host.call("agent.get", { target: paneId })).agent).toMatchObject({
      agent_status: "blocked",
      screen_detection_skipped: true,
      agent_session: { value: "s1" },
    });
    await host.run(paneId, "exit");
    await host.becomes(paneId, { agent_status: "unknown" });
    expect(host.starts(paneId)).toHaveLength(1);
  });

  it("tells subscribers that a blocked agent is idle once tmux was killed", async () => {
    const { host, paneId, pid } = await withSession("tmux", "hooked");
    await host.report(paneId, "hooked", "blocked");
    const statuses = await host.follow({ type: "pane.agent_status_changed" });
    const rollups = await host.follow({ type: "workspace.updated" });
    const [, tmux] = await parentsOf(pid);
    process.kill(tmux, "SIGKILL");
    await started(host, paneId, 2);
    await expect.poll(() => statuses.at(-1)?.data.agent_status).toBe("idle");
    await expect.poll(() => rollups.at(-1)?.data.workspace.agent_status).toBe("idle");
  });
});

it.each(ENGINES)("resumes every session after %s lost its terminals", async (engine) => {
  const { host, paneId, pid } = await withSession(engine);
  const [, holder] = await parentsOf(pid);
  const program = engine === "tmux" ? "tmux" : "nagi-terminals";
  expect(spawnSync("ps", ["-o", "args=", "-p", `${holder}`]).stdout.toString()).toContain(program);
  process.kill(holder, "SIGKILL");
  await started(host, paneId, 2);
  await host.becomes(paneId, { agent: "drawn", agent_session: { value: "s1" } });
});

it("warns while the process that holds the terminals does not answer", async () => {
  const { host, paneId } = await withSession();
  const [, keeper] = await parentsOf(host.starts(paneId)[0].pid);
  const warnings = async () => (await host.call("server.info")).server.warnings;
  process.kill(keeper, "SIGSTOP");
  await expect.poll(warnings).toContainEqual(expect.stringMatching(/nagi-terminals.*not answer/));
  process.kill(keeper, "SIGCONT");
  await expect.poll(warnings).toEqual([]);
});
