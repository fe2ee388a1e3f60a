import { expect, it } from "vitest";
import { answered, dialog, restingAgent } from "./played-agent.js";

async function blockedAgent(screen = dialog("rm x"), overrides = {}) {
  const played = await restingAgent(overrides);
  await played.begin("tidy up");
  await played.show(screen);
  return played;
}

it.each([
  [{ key: "1" }, ["enter"]],
  [{ deny: true }, ["esc"]],
])("presses the agent's own keys for %j", async (params, keys) => {
  const played = await blockedAgent();
  const call = await played.answer({ ...params, question_id: played.facts().question.id });
  await played.show("thinking");
  expect(played.typed).toEqual(keys);
  expect(call.result).toMatchObject({ outcome: "sent", sent: true });
});

it("goes on as a prompt does, through the next question to the answer", async () => {
  const played = await blockedAgent();
  const first = await played.answer({ key: "1", wait: true });
  await played.show(dialog("rm y"), 500);
  expect(first.result).toMatchObject({ outcome: "blocked" });
  expect(first.result.question.text).toContain("rm y");
  const second = await played.answer({ key: "1", wait: true });
  await played.show("thinking");
  await played.end(answered("gone"));
  expect(second.result).toMatchObject({ outcome: "answered", answer: "gone" });
});

it("does not take the tick on the picked option for the next question", async () => {
  const played = await blockedAgent();
  const call = await played.answer({ key: "1", wait: true });
  await played.show(dialog("rm x").replace("Yes", "Yes ✓"), 500);
  await played.show("thinking");
  await played.end(answered("gone"));
  expect(call.result).toMatchObject({ outcome: "answered", answer: "gone" });
});

it("does not take a half-erased dialog for the next question", async () => {
  const played = await blockedAgent();
  const call = await played.answer({ key: "1", wait: true });
  await played.show(dialog("r"), 120);
  await played.show("thinking");
  await played.end(answered("gone"));
  expect(call.result).toMatchObject({ outcome: "answered", answer: "gone" });
});

it("completes a refusal where the agent asks for a reason", async () => {
  const dialogs = [
    { when: { contains: "why not" }, region: {}, keys: { deny: ["enter"], endsDenial: true } },
    { region: {}, keys: { deny: ["esc"] } },
  ];
  const played = await blockedAgent(dialog("rm x"), { input: { dialogs } });
  const call = await played.answer({ deny: true });
  await played.show("allow it? why not:", 200);
  await played.show("thinking");
  expect(played.typed).toEqual(["esc", "enter"]);
  expect(call.result).toMatchObject({ outcome: "sent" });
});

it("keeps a question's id while the highlight moves, and changes it with the dialog", async () => {
  const played = await blockedAgent();
  const { id } = played.facts().question;
  await played.show("rm x\nallow it?\n  1. Yes\n> 2. Always\n  3. No");
  expect(played.facts().question.id).toBe(id);
  for (const between of [dialog("rm y"), "thinking"]) {
    await played.show(between);
    expect((await played.answer({ key: "1", question_id: id }, 500)).error.code).toBe(
      "question_changed",
    );
  }
  await played.show(dialog("rm x"));
  expect(played.facts().question.id).not.toBe(id);
  expect(played.typed).toEqual([]);
});

it("tells two commands apart that differ by a space", async () => {
  const played = await blockedAgent(dialog("rm -r /tmp/x"));
  const { id } = played.facts().question;
  await played.show(dialog("rm -r / tmp/x"));
  expect(played.facts().question.id).not.toBe(id);
});

it("presses Enter only once the highlight has reached the option", async () => {
  const played = await blockedAgent();
  await played.answer({ key: "3" }, 1000);
  expect(played.typed).toEqual(["down", "down"]);
  await played.show(dialog("rm x").replace("> 1", "  1").replace("  3", "> 3"));
  expect(played.typed).toEqual(["down", "down", "enter"]);
});

it("picks nothing if the highlight does not follow", async () => {
  const played = await blockedAgent();
  const call = await played.answer({ key: "3" }, 4000);
  expect(call.error.code).toBe("agent_answer_unavailable");
  expect(played.typed).toEqual(["down", "down"]);
});

it("looks at the screen anew before each key", async () => {
  const played = await blockedAgent();
  const call = await played.answer({ key: "3" }, 0);
  await played.show(dialog("rm -r /"), 600);
  expect(call.error.code).toBe("question_changed");
  expect(played.typed).toEqual(["down"]);
});

it("waits out a half-drawn frame between two keys", async () => {
  const played = await blockedAgent();
  await played.answer({ key: "2" }, 0);
  await played.show("rm x\nallow it?\n  1. Yes", 200);
  expect(played.typed).toEqual(["down"]);
  await played.show(dialog("rm x").replace("> 1", "  1").replace("  2", "> 2"));
  expect(played.typed).toEqual(["down", "enter"]);
});

it("does not let the second of two callers reach the next dialog, even its twin", async () => {
  const played = await blockedAgent();
  const [, second] = [await played.answer({ key: "1" }), await played.answer({ key: "1" })];
  await played.clock.advance(4000);
  expect(second.error.code).toBe("question_changed");
  expect(played.typed).toEqual(["enter"]);
});

it("declines a command that is cut short, and does not approve it", async () => {
  const played = await blockedAgent(dialog("rm x; (3 more lines)"));
  expect(played.facts().question.truncated).toBe(true);
  expect((await played.answer({ key: "1" })).error.message).toMatch(/only a part.*Open the pane/);
  await played.answer({ deny: true });
  expect(played.typed).toEqual(["esc"]);
});

it("presses nothing for an option that is not there, or whose keys are not known", async () => {
  const played = await blockedAgent();
  expect((await played.answer({ key: "4" })).error.message).toContain("only 1, 2, 3");
  const untried = await blockedAgent(dialog("rm x"), { input: undefined });
  for (const params of [{ key: "1" }, { deny: true }]) {
    expect((await untried.answer(params, 2000)).error.code).toBe("agent_answer_unavailable");
  }
  expect([...played.typed, ...untried.typed]).toEqual([]);
});

it("presses nothing for a caller who has left before the first key", async () => {
  const played = await blockedAgent();
  const busy = played.agent.inTurn(() => new Promise((done) => played.clock.after(500, done)));
  const call = await played.answer({ key: "1", timeout_ms: 50 });
  await played.clock.advance(1000);
  await busy;
  expect(call.error.message).toBe("timed out with nothing typed");
  expect(played.typed).toEqual([]);
});
