import { describe, expect, it } from "vitest";
import {
  ENGINES,
  HAS_TMUX,
  itWithPrograms,
  runningHost,
  startWithSession,
} from "./server-harness.js";

const restored = async (host) => (await host.call("server.info")).server.restored;

/** An agent with a conversation of its own, out of sight, that has gone through these screens. */
async function agentAt(host, id, ...statuses) {
  const { paneId } = await host.agent("drawn");
  await host.session(paneId, "drawn", id);
  for (const agent_status of statuses) {
    const screen = { working: "thinking", blocked: "allow it?", done: "at rest" }[agent_status];
    await host.run(paneId, `show '${screen}'`);
    await host.becomes(paneId, { agent_status });
  }
  return paneId;
}

async function toDoList(host, paneIds) {
  const list = [];
  for (const paneId of paneIds) {
    await host.shows(paneId, /at rest/);
    await host.becomes(paneId, { agent: "drawn", agent_status: "idle" });
    const { unread, outcome } = await host.pane(paneId);
    list.push([unread && "unread", outcome].filter(Boolean).join(" "));
  }
  return list;
}

describe.each(ENGINES)("the to-do list, on %s", (engine) => {
  it("outlives restarts until the user has dealt with it", async () => {
    const host = await runningHost(engine);
    const panes = [
      await agentAt(host, "s1"),
      await agentAt(host, "s2", "working", "done"),
      await agentAt(host, "s3", "working"),
      await agentAt(host, "s4", "blocked"),
    ];
    // It is on disk before any stop.
    const turns = () =>
      host.saved().workspaces.map(({ panes: [pane] }) => pane.turn ?? pane.unread);
    await expect.poll(turns).toEqual([undefined, true, "running", "running"]);

    const cutOff = "unread interrupted";
    for (const _ of [1, 2]) {
      await host.restart();
      expect(await restored(host)).toEqual({ resumed: 4, interrupted: 2, held: 0 });
      expect(await toDoList(host, panes)).toEqual(["", "unread", cutOff, cutOff]);
    }

    await host.run(panes[2], "show thinking");
    await host.becomes(panes[2], { agent_status: "working" });
    await host.run(panes[2], "show 'at rest'");
    await host.becomes(panes[2], { agent_status: "done" });
    for (const pane_id of panes) await host.call("pane.focus", { pane_id });
    await host.restart();
    expect(await toDoList(host, panes)).toEqual(["", "", "", "interrupted"]);
  });

  it("counts a turn whose agent died just before the server", async () => {
    const host = await runningHost(engine);
    const paneId = await agentAt(host, "s1", "working");
    await host.run(paneId, "exit");
    await host.becomes(paneId, { outcome: "exited" });
    await host.restart();
    expect(await toDoList(host, [paneId])).toEqual(["unread interrupted"]);
  });

  it("says of a conversation that was closed in mid-turn that it was interrupted", async () => {
    const host = await runningHost(engine);
    await host.shell();
    const resume = async (pane_id) => {
      await host.call("pane.close", { pane_id });
      return (await host.call("history.resume", { target: "s1" })).pane.pane_id;
    };
    const paneId = await resume(await agentAt(host, "s1", "working"));
    expect(await toDoList(host, [paneId])).toEqual(["interrupted"]);
    await host.run(paneId, "show thinking");
    await host.becomes(paneId, { agent_status: "working" });
    await host.run(paneId, "show 'at rest'");
    await host.becomes(paneId, { agent_status: "done" });
    expect(await toDoList(host, [await resume(paneId)])).toEqual([""]);
  });

  it("keeps a held conversation's turn for when it is resumed", async () => {
    const host = await runningHost(engine);
    const paneId = await startWithSession(host, { argv: ["drawn", "--settings", "{}"] });
    await host.run(paneId, "show thinking");
    await host.becomes(paneId, { agent_status: "working" });
    await host.restart();
    expect(await restored(host)).toEqual({ resumed: 0, interrupted: 0, held: 1 });
    await host.restart();
    const { pane } = await host.call("history.resume", { target: "s1", anyway: true });
    expect(await toDoList(host, [pane.pane_id])).toEqual(["interrupted"]);
  });
});

itWithPrograms("does not call a turn interrupted that goes on in tmux", async ({ skip }) => {
  skip(!HAS_TMUX);
  const host = await runningHost("tmux");
  const cutOff = await agentAt(host, "s1", "working");
  await host.restart();
  await toDoList(host, [cutOff]);
  const goesOn = await agentAt(host, "s2", "working");
  await host.server.stop({ keepPanes: true });
  await host.start();
  expect(await restored(host)).toEqual({ resumed: 0, interrupted: 0, held: 0 });
  expect(await toDoList(host, [cutOff])).toEqual(["unread interrupted"]);
  await host.run(goesOn, "show 'at rest'");
  await host.becomes(goesOn, { agent_status: "done" });
  expect((await host.pane(goesOn)).outcome).toBeUndefined();
});
