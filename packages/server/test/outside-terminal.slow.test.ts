import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { resolvePaths } from "@nagi/protocol";
import { describe, expect, it } from "vitest";
import { inspector } from "./engine-harness.js";
import { WATCH, watchingHost } from "./outside-harness.js";
import { findOnPath, refusal } from "./server-harness.js";

const left = async (host) => (await host.call("history.left")).conversations;

async function agentInTerminal(command, options) {
  const host = watchingHost(options);
  await host.start();
  const user = host.terminal(command);
  const pid = await host.started();
  return { host, user, pid };
}

describe.skipIf(process.platform !== "linux")("in any other terminal", () => {
  it("follows an agent's status file, and says why it cannot type there", async () => {
    const { host, pid } = await agentInTerminal("drawn");
    const unknown = { agent_status: "unknown", blind_spot: expect.stringContaining("cannot see") };
    const { pane_id: target } = await host.sole({ place: "terminal", ...unknown });
    host.says(pid, { is: "working", id: "s1" });
    await host.sole({ agent_status: "working", agent_session: { value: "s1" } });
    host.says(pid, { is: "blocked", id: "s1", for: "permission" });
    await host.sole({ agent_status: "blocked", summary: "permission" });
    const why = /neither Nagi's nor tmux's/;
    await expect(host.call("agent.ask", { target, text: "hi" })).rejects.toThrow(why);
    await expect(host.call("agent.answer", { target, key: "1" })).rejects.toThrow(why);
    await expect(host.text(target)).rejects.toThrow(why);
    const { explain } = await host.call("agent.explain", { target });
    expect(explain.authority.reason).toContain("own status decides");
    host.says(pid, { is: "idle", id: "s2" });
    await host.sole({ agent_status: "done", agent_session: { value: "s2" } });
    expect((await host.call("agent.read", { target })).turns).toEqual([{ answer: "said in s2" }]);
  });

  it("believes no status file that an earlier process with its pid has left", async () => {
    const { host, pid } = await agentInTerminal("drawn");
    const ticks = inspector.source.linux.startTicks(pid);
    host.says(pid, { is: "working", ticks });
    await host.sole({ agent_status: "working" });
    host.says(pid, { is: "working", ticks: "1" });
    await host.sole({ agent_status: "unknown" });
    host.says(pid, { is: "working" });
    await host.sole({ agent_status: "working" });
    utimesSync(join(host.home, "status", `${pid}.json`), 1, 1);
    await host.sole({ agent_status: "unknown" });
  });

  it("drops the row of a killed agent, and resumes its conversation only then", async () => {
    const { host, pid } = await agentInTerminal("drawn --model m");
    host.says(pid, { is: "working", id: "s1" });
    await host.sole({ agent_status: "working" });
    const resume = () => host.call("history.resume", { target: "s1" });
    expect(await refusal(resume())).toBe("conversation_open_elsewhere");
    await host.reconfigure("");
    await expect(resume()).rejects.toThrow(`open in the process ${pid}`);
    await host.reconfigure(WATCH);
    await host.sole({ agent_status: "working" });

    process.kill(pid, "SIGKILL");
    await expect.poll(host.agents).toEqual([]);
    expect(await left(host)).toMatchObject([{ id: "s1", state: "exited" }]);
    expect(host.saved().workspaces).toEqual([]);
    const { pane } = await resume();
    await expect
      .poll(() => host.starts(pane.pane_id))
      .toMatchObject([{ args: "--resume s1 --model m", cwd: host.home }]);
  });

  it.skipIf(!findOnPath("script")).each([
    ["jail drawn", { hold: { differences: [expect.stringContaining("it ran behind jail")] } }],
    ["script -qc drawn /dev/null", { type: "conversation_resumed" }],
  ])("sees the launcher of `%s`, which gives it a terminal of its own", async (command, result) => {
    const host = watchingHost();
    host.program("jail", 'script -qc "$*" /dev/null; true');
    await host.start();
    host.terminal(command);
    const pid = await host.started();
    host.says(pid, { is: "working", id: "s1" });
    await host.sole({ agent_session: { value: "s1" } });
    process.kill(pid, "SIGKILL");
    await expect.poll(host.agents).toEqual([]);
    expect(await host.call("history.resume", { target: "s1" })).toMatchObject(result);
  });

  it("keeps its id and conversation over a restart, and offers one that ended meanwhile", async () => {
    const { host, user, pid } = await agentInTerminal("hooked");
    user.run("sh hooked-event Start s1; sh hooked-event Work s1");
    const { pane_id } = await host.sole({ agent_status: "working" });
    await host.stop();
    await host.start();
    // Its hooks were not heard meanwhile.
    await host.sole({ pane_id, agent_status: "unknown", agent_session: { value: "s1" } });
    expect(await left(host)).toEqual([]);

    await host.stop();
    process.kill(pid, "SIGKILL");
    await expect.poll(() => inspector.state(pid)).toBe("gone");
    await host.start();
    expect(await left(host)).toMatchObject([{ id: "s1", state: "exited" }]);
    expect((await host.call("pane.list", { outside: true })).panes).toEqual([]);
  });

  it("remembers an agent that is suspended while servers come and go", async () => {
    const { host, user, pid } = await agentInTerminal("hooked");
    user.run("sh hooked-event Start s1; sh hooked-event Work s1");
    const { pane_id } = await host.sole({ agent_status: "working" });
    await host.call("pane.rename", { pane_id, label: "mine" });
    async function suspendOverRestarts() {
      user.type("\x1a");
      await expect.poll(() => inspector.state(pid)).toBe("stopped");
      for (const _ of [1, 2]) {
        await host.stop();
        await host.start();
      }
      expect(await left(host)).toEqual([]);
    }
    await suspendOverRestarts();
    user.run("fg");
    await host.sole({ pane_id });
    expect(await host.pane(pane_id)).toMatchObject({
      label: "mine",
      agent_session: { value: "s1" },
    });

    await suspendOverRestarts();
    process.kill(pid, "SIGKILL");
    await expect.poll(() => left(host)).toMatchObject([{ id: "s1", state: "exited" }]);
  });

  it("gives each of two agents its own hooks' events, and neither those of a nested run", async () => {
    const { host, user } = await agentInTerminal("hooked");
    user.run("sh hooked-event Start a; sh hooked-event Work a");
    await host.sole({ agent_status: "working" });
    const second = host.terminal("hooked");
    await host.started(2);
    second.run("sh hooked-event Start b; sh hooked-event Ask b");
    user.run(`echo 'sh hooked-event Start nested' | sh -c 'hooked; true'; sh hooked-event Stop a`);
    await expect.poll(host.agents).toMatchObject([
      { agent_status: "done", agent_session: { value: "a" } },
      { agent_status: "blocked", agent_session: { value: "b" } },
    ]);
  });

  it("is not watched by a named session", async () => {
    const host = watchingHost();
    host.terminal("drawn");
    await host.started();
    const paths = {
      ...resolvePaths({ env: host.env, session: "b" }),
      socketPath: host.paths.socketPath,
    };
    await host.start({ paths });
    expect(await host.agents()).toEqual([]);
    expect(existsSync(join(host.paths.stateDir, "outside"))).toBe(false);
  });

  it("has hooks write nothing unless a server watches", async () => {
    const host = watchingHost({ config: "" });
    const folder = join(host.paths.stateDir, "outside");
    async function leavesBehind() {
      const hook = spawn("sh", ["hooked-event", "Start", "s1"], { env: host.env, cwd: host.home });
      expect(await once(hook, "exit")).toEqual([0, null]);
      return existsSync(folder) ? readdirSync(folder) : "no folder";
    }
    await host.start();
    expect(await leavesBehind()).toBe("no folder");
    await host.reconfigure(WATCH);
    await leavesBehind();
    await expect.poll(() => readdirSync(folder)).toEqual([".watcher"]);
    await host.stop();
    expect(await leavesBehind()).toEqual([]);
    // As a killed server leaves it, once its pid has gone to another process.
    writeFileSync(join(folder, ".watcher"), `${process.pid} 0\n/none\n`);
    expect(await leavesBehind()).toEqual([".watcher"]);
  });

  it("takes a daemon's word only where one process and one conversation share a directory", async () => {
    let tell = (_conversations) => undefined;
    const follow = async ({ onChange, signal }) => {
      tell = (next) => onChange(next);
      onChange([]);
      await once(signal, "abort");
    };
    const { host, user } = await agentInTerminal("shared", {
      daemon: { follow, blindSpot: "plans" },
    });
    await host.sole({ agent_status: "unknown" });
    const one = { id: "t1", cwd: host.home, createdAt: Date.now(), state: "blocked" };
    tell([one, { ...one, id: "far", cwd: "/elsewhere" }]);
    const known = { agent_status: "blocked", agent_session: { value: "t1" } };
    await host.sole({ ...known, blind_spot: "In this terminal Nagi cannot see plans." });
    tell([one, { ...one, id: "t2" }]);
    await host.sole({ agent_status: "unknown" });
    tell([one]);
    await host.sole(known);

    const second = host.terminal("shared");
    const unknown = { agent_status: "unknown" };
    await expect.poll(host.agents).toMatchObject([unknown, unknown]);
    second.run("exit");
    await host.sole(known);

    // The daemon keeps the conversation of an agent that has left.
    user.run("exit");
    await expect.poll(host.agents).toEqual([]);
    user.run("shared");
    await host.sole(unknown);
    tell([one, { ...one, id: "t3", createdAt: Date.now(), state: "idle" }]);
    await host.sole({ agent_status: "idle", agent_session: { value: "t3" } });
  });

  it("does not take a headless run for the shared daemon", async () => {
    const { host, user } = await agentInTerminal("shared");
    const { pane_id: target } = await host.sole({ agent: "shared" });
    host.terminal("shared -p");
    const pid = await host.started(2);
    const answer = await host.session(`pid:${pid}`, "shared", "s1", { ancestors: [{ pid }] });
    expect(answer.ignored).toContain("no agent that this server watches");
    user.run("sh shared-event Start own");
    await host.becomes(target, { agent_session: { value: "own" } });
  });
});
