import { expect, it } from "vitest";
import { sandbox } from "./harness.js";
import { startStandIn } from "./stand-in.js";

async function talked(...names) {
  const box = sandbox();
  const panes = [];
  for (const name of names) {
    panes.push(await startStandIn(box, name));
    expect((await box.run(`agent ask ${name} about-${name}`)).code).toBe(0);
  }
  expect((await box.run("integration install claude --create-dir")).code).toBe(0);
  const ids = async (words = "") =>
    (await box.result(`history ${words}`.trim())).conversations.map(({ id }) => id);
  return { box, panes, ids };
}

it("finds and forgets conversations, with a server or without", async () => {
  const { box, panes, ids } = await talked("one", "two", "three");
  await box.run(`pane close ${panes[0]}`);
  expect(await ids()).toEqual(["talk-one", "talk-three", "talk-two"]);
  expect((await box.result("history ABOUT-two")).conversations).toMatchObject([
    { id: "talk-two", name: "two", topic: "about-two", state: "running" },
  ]);
  expect(await ids("--agent codex")).toEqual([]);
  expect((await box.run("history --agent nobody")).code).toBe(1);

  expect((await box.run("history forget")).code).toBe(2);
  expect((await box.run("history forget talk-t")).stderr).toContain("conversation_ambiguous");
  expect(await box.result("history forget talk-o")).toMatchObject({ count: 1 });
  await box.run("server stop");
  expect((await ids()).sort()).toEqual(["talk-three", "talk-two"]);
  expect(await box.result("history forget --all")).toMatchObject({ count: 2 });
  expect(await ids()).toEqual([]);
});

it("resumes without a terminal, starts the server for it, and starts nothing twice", async () => {
  const { box, panes } = await talked("one");
  await box.run(`pane close ${panes[0]}`);
  await box.run("server stop");
  expect((await box.run("resume")).code).toBe(2);
  expect((await box.run("resume nothing")).stderr).toContain("conversation_not_found");

  const { pane } = await box.result("resume one");
  expect(pane).toMatchObject({ name: "one", agent_session: { value: "talk-one" } });
  const again = { pane: { pane_id: pane.pane_id } };
  expect(await box.result("resume talk-one")).toMatchObject({ ...again, was_running: true });
  await expect.poll(() => box.pane(pane.pane_id)).toMatchObject({ agent_status: "idle" });
  expect(await box.result("agent restart one")).toMatchObject(again);
});
