import { expect, it } from "vitest";
import { AT_REST, answered, dialog, restingAgent } from "./played-agent.js";

it("says what an agent is at in each part of a turn, and quotes it in notifications", async () => {
  const played = await restingAgent();
  await played.begin("Add the\norders table");
  expect(played.facts()).toEqual({ summary: "Add the orders table" });
  expect(played.agent.state.topic).toBe("Add the orders table");
  await played.show(dialog("touch orders.sql"));
  expect(played.facts().question).toMatchObject({
    text: "touch orders.sql\nallow it?",
    options: [
      { key: "1", label: "Yes" },
      { key: "2", label: "Always" },
      { key: "3", label: "No" },
    ],
  });
  await played.show("thinking");
  await played.end(answered("It is there."));
  expect(played.facts()).toEqual({ summary: "It is there.", outcome: "answered" });
  await played.begin("Again");
  await played.end({ outcome: "failed", error: "429 rate limit" });
  expect(played.facts()).toEqual({ summary: "429 rate limit", outcome: "failed" });
  expect(played.notifications.map(({ title, body }) => `${title}: ${body}`)).toEqual([
    "drawn needs you: allow it?",
    "drawn is done: It is there.",
    "drawn failed: 429 rate limit",
  ]);
});

it("keeps an agent's text out of notifications when told to", async () => {
  const played = await restingAgent();
  played.knowledge.settings.config.notifications.text = false;
  await played.begin("secret");
  await played.show(dialog("secret"));
  await played.end({ outcome: "failed", error: "secret" });
  expect(played.notifications).toMatchObject([
    { title: "drawn needs you", body: "" },
    { title: "drawn failed", body: "" },
  ]);
});

it("never shows the last turn's words as those of a turn whose row is late", async () => {
  const played = await restingAgent();
  await played.begin("one");
  await played.end(answered("first"));
  played.turns.push({ id: "unseen", prompt: "too quick for a spinner", ...answered("second") });
  await played.show("thinking", 500);
  expect(played.facts()).toEqual({});
  await played.begin("two");
  await played.clock.advance(500);
  expect(played.facts()).toEqual({ summary: "two" });
});

it("makes one plain, short line of whatever an agent says", async () => {
  const played = await restingAgent();
  await played.begin("one");
  await played.end(answered(`\x1b]0;x\x07\x1b[2Ja\x9b\u202e\r\n${"😀".repeat(500)}`));
  expect(played.facts().summary).toMatch(/^a 😀{198}…$/u);
});

it("has no facts, and logs nothing, if the transcript cannot be read", async () => {
  const broken = () => Promise.reject(new Error("secret"));
  const played = await restingAgent({ readTurns: broken, readTopics: broken });
  await played.show("thinking");
  await played.show(AT_REST, 5000);
  expect(played.agent.state.shown.status).toBe("done");
  expect(played.facts()).toEqual({});
  expect(played.knowledge.log.warnings).toEqual([]);
});

it("does not read the transcript while a turn runs or the agent rests", async () => {
  let reads = 0;
  const turns = [{ id: "t", prompt: "one" }];
  const readTurns = async () => {
    reads++;
    return turns;
  };
  const played = await restingAgent({ readTurns });
  for (const screen of ["thinking", AT_REST]) {
    // This turn's end is never recorded, so it is looked for as long as any is.
    await played.show(screen, 20_000);
    const before = reads;
    for (let frame = 0; frame < 50; frame++) await played.show(screen, 1000);
    expect(reads).toBe(before);
  }
});

it("tells an exit in mid-turn from one at rest, and gives the next agent no old facts", async () => {
  const played = await restingAgent();
  await played.begin("one");
  played.quit();
  await played.clock.advance(1000);
  expect(played.facts().outcome).toBe("exited");
  played.turns.length = 0;
  await played.start(11);
  await played.show(AT_REST, 1000);
  expect(played.facts()).toEqual({});
  expect(played.agent.state).toMatchObject({ topic: undefined, unread: false });
  await played.begin("two");
  await played.end(answered("2"));
  played.quit();
  expect(played.facts().outcome).not.toBe("exited");
});

it.each([
  [{}, "exited"],
  [answered("1"), "answered"],
])("believes the record when the screen looks idle just before an exit", async (end, outcome) => {
  const played = await restingAgent();
  await played.begin("one");
  await played.end(end, 200);
  played.quit();
  await played.clock.advance(2500);
  expect(played.facts().outcome).toBe(outcome);
});

it("is unread from a turn's end or by hand, until a look or the next turn", async () => {
  const played = await restingAgent();
  const { agent } = played;
  const seen = () => [agent.state.shown.status, agent.state.unread];
  await played.begin("one");
  await played.end(answered("1"));
  expect(seen()).toEqual(["done", true]);
  agent.dispatch({ type: "viewed", viewed: true });
  agent.dispatch({ type: "viewed", viewed: false });
  expect(seen()).toEqual(["idle", false]);
  agent.dispatch({ type: "mark", unread: true });
  expect(seen()).toEqual(["idle", true]);
  await played.begin("two");
  expect(seen()).toEqual(["working", false]);
});

it("finds a last row that landed during a slow reading", async () => {
  let read = async () => [];
  const played = await restingAgent({ readTurns: () => read() });
  await played.begin("one");
  await played.clock.advance(3000);
  read = () => {
    const turns = structuredClone(played.turns);
    return new Promise((resolve) => played.clock.after(3000, () => resolve(turns)));
  };
  await played.show(AT_REST, 1000);
  await played.end(answered("late"), 8000);
  expect(played.facts()).toEqual({ summary: "late", outcome: "answered" });
});

it("finds the end of a turn that is recorded long after it", async () => {
  const played = await restingAgent();
  await played.begin("one");
  await played.show(AT_REST, 6000);
  await played.end(answered("late"), 10_000);
  expect(played.facts()).toEqual({ summary: "late", outcome: "answered" });
});
