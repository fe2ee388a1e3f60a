import { spawn } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, onTestFinished } from "vitest";
import { CAN_PLAY_MACOS, system } from "./like-macos.js";

const { inspector } = await import("./engine-harness.js");
const { resumed, runningHost, startWithSession } = await import("./server-harness.js");

afterEach(() => {
  system.before = undefined;
});

/** Makes `ps` print no environment, as macOS does for its own programs and for renamed ones. */
async function hideEnvironments() {
  const { linuxTools } = await import("./linux-tools.js");
  system.before = (line) =>
    line.includes("-E") ? linuxTools.ps(line.replace(" -E", "").split(" ").slice(1)) : undefined;
}

describe.runIf(CAN_PLAY_MACOS)("with ps for /proc, and bash as sh", () => {
  it("resumes an agent from a path with a space, in a directory that lsof escapes", async () => {
    const host = await runningHost();
    const program = join(host.directory("Application Support"), "drawn");
    copyFileSync(join(host.home, "bin/drawn"), program);
    const cwd = host.directory("café");
    const line = `PATH='${host.home}/Application Support':$PATH PROFILE_DIR=/p drawn --model m`;
    const paneId = await startWithSession(host, line, { cwd });
    const env = { ...host.env, PATH: `${host.home}/Application Support:${host.env.PATH}` };
    expect(await resumed(host, paneId, { env })).toMatchObject({
      cwd,
      profile: "/p",
      args: "--resume s1 --model m",
    });
  });

  it("asks only about an agent's own process while it works", async () => {
    const host = await runningHost();
    const { paneId } = await host.agent("hooked");
    await host.session(paneId, "hooked", "s1");
    await host.report(paneId, "hooked", "working");
    await host.run(paneId, "while sleep 0.05; do echo more; done");
    await host.shows(paneId, "more");
    system.runs.length = 0;
    await expect.poll(() => system.runs.length).toBeGreaterThan(2);
    await host.report(paneId, "hooked", "idle");
    expect(system.runs.filter((run) => !/^ps -ww -x -p [\d,]+ -o /.test(run))).toEqual([]);
  });

  it("follows a shell's cd", async () => {
    const host = await runningHost();
    const paneId = await host.shell();
    await host.shows(paneId, /ready>|\$|#/);
    const cwd = host.directory("later");
    await host.run(paneId, `cd ${cwd}`);
    await host.becomes(paneId, { cwd });
  });

  it("stores a session and closes a pane while ps and lsof fail", async () => {
    const host = await runningHost();
    const { paneId, pid } = await host.agent("drawn");
    system.before = () => Promise.reject(new Error("no answer"));
    expect(await host.session(paneId, "drawn", "s1")).toEqual({ type: "ok" });
    expect(host.saved().workspaces[0].panes[0].session.id).toBe("s1");
    await host.call("pane.close", { pane_id: paneId });
    system.before = undefined;
    await expect.poll(() => inspector.state(pid)).toBe("gone");
  });

  it("tells a nested run from the agent by two bare pids, and looks each up once", async () => {
    const host = await runningHost();
    const { paneId, pid } = await host.agent("hooked");
    await host.session(paneId, "hooked", "own");
    const below = async (name, command) => {
      await host.run(paneId, command);
      await host.shows(paneId, new RegExp(`${name} \\d+ \\d+\\.`));
      const pids = new RegExp(`${name} (\\d+) (\\d+)`).exec(await host.text(paneId)).slice(1);
      return { ancestors: pids.map((each) => ({ pid: Number(each) })) };
    };
    const sender = (name) => `sh -c 'echo ${name} $$ $PPID.; exec sleep 600'`;
    host.program("tool", `${sender("nested")}; :`);
    const nested = await below("nested", "timeout --foreground 600 sh -c 'tool; :' &");
    expect(nested.ancestors).not.toContainEqual({ pid });
    expect(await host.session(paneId, "hooked", "other", nested)).toHaveProperty("ignored");

    const helper = await below("helper", `timeout --foreground 600 ${sender("helper")} &`);
    await host.report(paneId, "hooked", "working", helper);
    system.runs.length = 0;
    await host.report(paneId, "hooked", "blocked", helper);
    await host.becomes(paneId, { agent_status: "blocked", agent_session: { value: "own" } });
    expect(system.runs.filter((run) => run.includes("-A"))).toEqual([]);
  });

  it("keeps the account of an agent that it started, whose environment is hidden", async () => {
    await hideEnvironments();
    const host = await runningHost();
    const paneId = await startWithSession(host, { argv: ["drawn"], env: { PROFILE_DIR: "/p" } });
    expect((await resumed(host, paneId)).profile).toBe("/p");
  });

  it("ends a leftover by its start time, and spares another process with a recorded pid", async () => {
    await hideEnvironments();
    const host = await runningHost();
    await startWithSession(host, "drawn");
    await host.server.stop();
    const [orphan, stranger] = [1, 2].map(() => spawn("sleep", ["600"], { env: host.env }));
    onTestFinished(() => [orphan.kill(), stranger.kill()]);
    const file = join(host.paths.stateDir, "live.json");
    const [live] = JSON.parse(readFileSync(file, "utf8"));
    expect(Object.keys(live.startTimes).map(Number).sort()).toEqual(
      [live.pid, live.state.run.pid].sort(),
    );
    live.pid = stranger.pid;
    live.state.run.pid = orphan.pid;
    live.startTimes = {
      [stranger.pid]: "Mon Oct  5 09:03:01 2020",
      [orphan.pid]: await inspector.source.startTime(orphan.pid),
    };
    writeFileSync(file, JSON.stringify([live]));
    await host.start();
    const states = await Promise.all([orphan.pid, stranger.pid].map((pid) => inspector.state(pid)));
    expect(states).toEqual(["gone", "running"]);
  });
});
