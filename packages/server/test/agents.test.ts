import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { IGNORED } from "../src/model/reports.js";
import { traceLineage } from "../src/tracking/origin.js";
import { findDaemonClient } from "../src/tracking/shared-daemon.js";
import {
  ADAPTERS,
  ENGINES,
  itWithPrograms,
  refusal,
  runningHost,
  scratchHost,
  standInAdapter,
} from "./server-harness.js";

const STATUS = "pane.agent_status_changed";
const statuses = (events) => events.map(({ data }) => data.agent_status);

describe.each(ENGINES)("on the %s engine", (engine) => {
  it("follows an agent's screen through a turn and to its exit", async () => {
    const host = await runningHost(engine);
    const { paneId } = await host.agent("drawn");
    const events = await host.follow({ type: STATUS, pane_id: paneId });
    for (const [text, agent_status] of [
      ["thinking", "working"],
      ["allow it?", "blocked"],
      ["transcript", "blocked"],
      ["at rest", "done"],
    ]) {
      await host.run(paneId, `show '${text}'`);
      await host.shows(paneId, text);
      await host.becomes(paneId, { agent: "drawn", agent_status });
    }
    expect((await host.call("workspace.list")).workspaces[0].agent_status).toBe("done");
    await host.call("pane.focus", { pane_id: paneId });
    await host.run(paneId, "exit");
    await expect
      .poll(() => statuses(events))
      .toEqual(["working", "blocked", "done", "idle", "unknown"]);
    expect((await host.call("agent.list")).agents).toEqual([]);
  });

  itWithPrograms("does not take an agent that is still loading for an idle one", async () => {
    const host = scratchHost(engine);
    await host.start();
    const loading = "for (const end = Date.now() + 2500; Date.now() < end; );";
    const script = `#!${process.execPath}\n${loading} console.log("allow it?"); process.stdin.resume();`;
    writeFileSync(join(host.home, "bin/drawn"), script);
    const events = await host.client.subscribe([{ type: "pane.agent_status_changed" }]);
    await host.call("agent.start", { name: "slow", argv: ["drawn"] });
    const seen = [];
    for await (const { data } of events) {
      seen.push(data.agent_status);
      if (data.agent_status === "blocked") break;
    }
    expect(seen).not.toContain("idle");
  });

  it("turns the screen off for a reporting integration, and explains that", async () => {
    const host = await runningHost(engine);
    const { paneId } = await host.agent("hooked");
    const explain = async () => (await host.call("agent.explain", { target: paneId })).explain;
    expect(await explain()).toMatchObject({
      authority: { kind: "screen" },
      matched_rule: { id: "box" },
    });
    await host.report(paneId, "hooked", "working", { seq: 2, agent: "hooked-code" });
    await host.report(paneId, "hooked", "idle", { seq: 1 });
    await host.run(paneId, "show 'allow it?'");
    await host.shows(paneId, "allow it?");
    expect(await explain()).toMatchObject({
      state: "working",
      authority: { kind: "integration", source: "nagi:hooked" },
      screen_detection_skipped: true,
      ignored_reports: [{ state: "idle", reason: IGNORED.stale }],
    });

    host.configure('[agents.hooked]\nstate_from = "screen"');
    await host.call("server.reload_config");
    await host.becomes(paneId, { agent_status: "blocked" });
    expect((await host.report(paneId, "hooked", "idle", { seq: 3 })).ignored).toBe(
      IGNORED.screenAuthority,
    );
  });

  it("keeps a session through Ctrl-Z, and forgets it after the agent has quit", async () => {
    const host = await runningHost(engine);
    const { paneId } = await host.agent("drawn");
    await host.session(paneId, "drawn", "s1");
    await host.call("pane.send_keys", { pane_id: paneId, keys: ["ctrl+z"] });
    await host.becomes(paneId, { agent_status: "unknown", resumable: true });
    await host.run(paneId, "fg");
    await host.becomes(paneId, { agent_status: "idle", agent_session: { value: "s1" } });
    await host.run(paneId, "exit");
    await expect.poll(() => host.saved().workspaces[0].panes[0].session).toBeUndefined();
  });

  it("gives a shared daemon's session to the one pane that fits", async () => {
    const host = await runningHost(engine);
    const [first, second] = [await host.agent("shared"), await host.agent("shared")];
    const ancestors = [
      { pid: 4_000_001, pgid: 4_000_000, name: "sh" },
      { pid: 4_000_000, pgid: 4_000_000, name: "shared" },
      { pid: first.pid, pgid: first.pid, name: "shared" },
    ];
    const prompt = async (id, ...panes) => {
      await Promise.all(panes.map(({ paneId }) => host.run(paneId, "show thinking")));
      for (const { paneId } of panes) await host.becomes(paneId, { agent_status: "working" });
      return host.session(first.paneId, "shared", id, { ancestors });
    };
    expect((await prompt("s1", first, second)).ignored).toMatch(/no single pane/);

    await host.call("pane.close", { pane_id: first.paneId });
    await host.run(second.paneId, "show 'at rest'");
    await host.becomes(second.paneId, { agent_status: "done" });
    const resting = await host.agent("shared");
    expect(await prompt("s2", second)).toEqual({ type: "ok" });
    expect((await host.pane(second.paneId)).agent_session.value).toBe("s2");
    expect((await host.pane(resting.paneId)).agent_session).toBeUndefined();
  });
});

it("does not give a daemon's late report to a pane that is only being typed in", async () => {
  const pane = (status, { turnBeganAt = -Infinity, lastOutputAt = 0 } = {}) => ({
    state: { run: { agent: "shared" }, shown: { status } },
    screenWatch: { turnBeganAt },
    processWatch: { last: { output: lastOutputAt } },
  });
  const report = { agent: "shared", conversationId: "s1" };
  const clock = { now: () => 0, after: (_, action) => action() };
  const find = (...panes) => findDaemonClient({ clock, running: () => panes }, report, -1000);
  const slow = pane("working", { turnBeganAt: -10_000 });
  expect(await find(slow, pane("idle"))).toBeUndefined();
  expect(await find(slow, pane("idle", { lastOutputAt: -10_000 }))).toBe(slow);
});

it("stays working while an answer grows with no other sign", async () => {
  const host = await runningHost();
  const { paneId } = await host.agent("drawn");
  await host.run(paneId, "show thinking");
  await host.becomes(paneId, { agent_status: "working" });
  await host.run(paneId, "show answer1; sleep 0.7; show answer2");
  await host.becomes(paneId, { agent_status: "done" });
  expect(await host.text(paneId)).toContain("answer2");
});

itWithPrograms("ends the state of an unrecognised agent when its job ends", async () => {
  const host = await runningHost();
  const pane = await host.shell();
  await host.run(pane, "sh -c 'echo $((6 * 7)); read line; sleep 1.1'");
  await host.shows(pane, "42");
  await host.session(pane, "hooked", "s1");
  await host.report(pane, "hooked", "working");
  await host.becomes(pane, { agent: "hooked", agent_status: "working" });
  await host.run(pane, "quit");
  await host.becomes(pane, { agent_status: "unknown" });
});

it("announces metadata without touching state, and lets it expire", async () => {
  const host = await runningHost();
  const { paneId: pane_id } = await host.agent("drawn");
  await host.session(pane_id, "drawn", "s1");
  const events = await host.follow({ type: STATUS, pane_id });
  const guards = { agent: "drawn-code", applies_to_source: "nagi:drawn" };
  await host.call("pane.report_metadata", {
    pane_id,
    source: "me",
    ...guards,
    title: "T",
    ttl_ms: 300,
  });
  const data = { pane_id, workspace_id: "w1", agent: "drawn", agent_status: "idle" };
  await expect
    .poll(() => events.map((event) => event.data))
    .toEqual([{ ...data, title: "T" }, data]);
});

it("matches a status that already holds, and visits blocked agents before done ones", async () => {
  const host = await runningHost();
  const [done, blocked] = [await host.shell(), await host.shell()];
  await host.report(done, "hooked", "working");
  await host.report(done, "hooked", "idle");
  await host.report(blocked, "hooked", "blocked");
  const match_event = { event: "pane_agent_status_changed", pane_id: done, agent_status: "done" };
  expect((await host.call("events.wait", { match_event })).event.data.agent_status).toBe("done");
  const events = await host.follow({ type: STATUS, agent_status: "blocked" });
  await expect.poll(() => events.map(({ data }) => data.pane_id)).toEqual([blocked]);

  const next = async () => (await host.call("agent.focus_next")).agent?.pane_id;
  expect(await next()).toBe(blocked);
  await host.report(blocked, "hooked", "working");
  expect([await next(), await next()]).toEqual([done, undefined]);
});

it("keeps its settings when a reload finds a bad file", async () => {
  const host = await runningHost();
  host.configure("session = 1");
  expect(await refusal(host.call("server.reload_config"))).toBe("invalid_config");
  expect((await host.call("ping")).type).toBe("pong");
});

it("names an adapter whose facts are broken, and works without it", async () => {
  const host = scratchHost();
  const broken = standInAdapter("broken", { process: { executables: undefined } });
  const { notices } = await host.start({ adapters: [broken, ...ADAPTERS] });
  expect(notices).toEqual([expect.stringContaining("Skipped the adapter broken")]);
  await host.agent("drawn");
});

describe("a report's ancestors", () => {
  /** Each is `name:pid:pgid`, nearest first. The pane's shell is 1 and its agent 10. */
  const trace = (chain, run) => {
    const ancestors = chain.split(" ").map((entry) => {
      const [name, pid, pgid] = entry.split(":");
      return { name, pid: Number(pid), pgid: Number(pgid) };
    });
    return traceLineage(ancestors, 1, { run: { pid: 10, agent: "a", ...run } }).kind;
  };

  it.each([
    ["its own hook", "sh:31:30 bash:30:30 a:10:10 zsh:1:1", {}, "root"],
    ["a launcher's child", "sh:30:10 MainThread:11:10 node:10:10 zsh:1:1", {}, "root"],
    ["a shim's child", "sh:30:10 a:12:10 sh:11:10 bash:10:10 zsh:1:1", {}, "root"],
    ["an agent inside a wrapper", "a:12:12 sh:11:10 npx:10:10 zsh:1:1", { hidden: true }, "root"],
    ["a tool's run", "sh:30:20 a:21:20 bash:20:20 a:10:10 zsh:1:1", {}, "nested"],
    ["a direct child of the reporter", "a:21:10 a:10:10 zsh:1:1", { hookParent: 10 }, "nested"],
    ["a daemon that it started", "sh:30:20 a:20:20 a:10:10 zsh:1:1", {}, "detached"],
    ["a background job", "a:20:20 zsh:1:1", {}, "detached"],
    ["a container", "sh:7:7 a:5:5", {}, "outside"],
  ])("place %s", (_, chain, run, kind) => {
    expect(trace(chain, run)).toBe(kind);
  });
});

it("starts a turn for a spinner that may be a command's only once that has lasted", async () => {
  const host = await runningHost();
  const { paneId } = await host.agent("drawn");
  const statuses = await host.follow({ type: "pane.agent_status_changed" });
  await host.run(paneId, "show loading; sleep 0.1; show 'allow it?'");
  await host.becomes(paneId, { agent_status: "blocked" });
  await host.run(paneId, "show 'at rest'");
  await host.becomes(paneId, { agent_status: "done" });
  await host.run(paneId, "show loading");
  await expect
    .poll(() => statuses.map(({ data }) => data.agent_status))
    .toEqual(["blocked", "done", "working"]);
});
