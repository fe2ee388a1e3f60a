import { expect, it } from "vitest";
import { AT_REST, answered, dialog, input, playedAgent, restingAgent } from "./played-agent.js";

it("returns the answer of its own turn, which then counts as read and sends no notification", async () => {
  const played = await restingAgent();
  await played.begin("same");
  await played.end(answered("old"));
  played.notifications.length = 0;

  const call = await played.ask("same");
  expect(played.typed).toEqual(["same", "enter"]);
  await played.clock.advance(1000);
  await played.begin("same");
  expect(call.result).toBeUndefined();
  await played.end(answered("new"), 200);
  expect(call.result).toMatchObject({ outcome: "answered", answer: "new", sent: true });
  await played.clock.advance(5000);
  expect(played.agent.state).toMatchObject({ shown: { status: "idle" }, unread: false });
  expect(played.notifications).toEqual([]);
});

it("waits for an answer whose row lands after the screen has come to rest", async () => {
  const played = await restingAgent();
  const call = await played.ask("one");
  await played.begin("one");
  await played.show(AT_REST, 1000);
  expect(call.result).toBeUndefined();
  await played.end(answered("late"));
  expect(call.result).toMatchObject({ outcome: "answered", answer: "late" });
});

it("finds a turn that was over before any spinner was drawn", async () => {
  const played = await restingAgent();
  const call = await played.ask("quick");
  played.turns.push({ id: "t", prompt: "quick", ...answered("at once") });
  await played.clock.advance(200);
  expect(call.result).toMatchObject({ answer: "at once" });
  expect(played.facts()).toEqual({ summary: "at once", outcome: "answered" });
});

it("shows a failure that came before any spinner, also if nobody waits for it", async () => {
  const played = await restingAgent();
  await played.clock.advance(5000);
  await played.ask("quick", { wait: false });
  played.turns.push({ id: "t", prompt: "quick" });
  await played.clock.advance(200);
  Object.assign(played.turns[0], { outcome: "failed", error: "429" });
  await played.clock.advance(1000);
  expect(played.agent.state.shown.status).toBe("done");
  expect(played.facts()).toEqual({ summary: "429", outcome: "failed" });
  expect(played.notifications).toHaveLength(1);
});

it("gives its own answer when the user has queued a prompt behind it", async () => {
  const played = await restingAgent();
  const call = await played.ask("mine");
  await played.begin("mine");
  Object.assign(played.turns[0], answered("for me"));
  await played.begin("theirs");
  await played.clock.advance(1100);
  expect(call.result).toMatchObject({ answer: "for me" });
  await played.end(answered("for them"));
  expect(played.agent.state.unread).toBe(true);
});

it("waits for a working agent, and lets callers take turns in order", async () => {
  const played = await restingAgent();
  await played.begin("by hand");
  const [first, second] = [await played.ask("first"), await played.ask("second")];
  expect(played.typed).toEqual([]);
  await played.end(answered("0"));
  expect(played.typed).toEqual(["first", "enter"]);
  await played.begin("first");
  await played.end(answered("1"));
  await played.begin("second");
  await played.end(answered("2"));
  expect([first.result.answer, second.result.answer]).toEqual(["1", "2"]);
});

it("waits for an agent that has yet to draw its prompt box", async () => {
  const played = await playedAgent();
  await played.start();
  await played.ask("early");
  await played.show("starting up", 10_000);
  await played.show("", 60_000);
  expect(played.typed).toEqual([]);
  await played.show(AT_REST, 1000);
  expect(played.typed).toEqual(["early", "enter"]);
});

it.each([
  [true, false, ["one", "enter", "enter", "enter"]],
  [true, true, ["one", "enter"]],
  [false, false, ["one", "enter"]],
])("repeats an early Enter: ignored %s, viewed %s", async (ignoresEarlyEnter, viewed, typed) => {
  const played = await restingAgent({ input: { ...input, ignoresEarlyEnter } });
  played.agent.dispatch({ type: "viewed", viewed });
  await played.ask("one");
  await played.show(`${AT_REST} one`, 4500);
  await played.show(`pick a model\n${AT_REST} one`, 2000);
  await played.show(`${AT_REST} another`, 2000);
  expect(played.typed).toEqual(typed);
});

it("holds a first prompt until a box that shows early has lasted", async () => {
  const played = await restingAgent({ input: { ...input, showsBoxEarly: true } });
  const refused = await played.ask("one");
  await played.clock.advance(2000);
  await played.show(dialog("trust"), 1000);
  expect(refused.result).toMatchObject({ outcome: "blocked", sent: false });
  expect(played.typed).toEqual([]);

  const other = await restingAgent({ input: { ...input, showsBoxEarly: true } });
  await other.ask("one");
  await other.clock.advance(3000);
  expect(other.typed).toEqual(["one", "enter"]);
});

it.each([
  ["its text", `${AT_REST} one`, ["one", "enter"]],
  ["a dialog", dialog("rm x"), ["one"]],
])("sends Enter apart only to the prompt box: %s follows", async (_, screen, typed) => {
  const played = await restingAgent({ input: { ...input, needsEnterApart: true } });
  await played.ask("one");
  await played.clock.advance(1000);
  expect(played.typed).toEqual(["one"]);
  await played.show(screen, 1000);
  await played.show(AT_REST, 500);
  await played.show(`${AT_REST} the user's own`, 5000);
  expect(played.typed).toEqual(typed);
});

it("waits for the early box of each new agent in a pane", async () => {
  const played = await restingAgent({ input: { ...input, showsBoxEarly: true } });
  await played.begin("by hand");
  await played.end(answered("0"));
  played.quit();
  await played.start(11);
  await played.show(AT_REST, 500);
  await played.ask("one");
  await played.clock.advance(2000);
  expect(played.typed).toEqual([]);
  await played.clock.advance(1000);
  expect(played.typed).toEqual(["one", "enter"]);
});

it("sends no draft that the user types after a paste was ignored", async () => {
  const played = await restingAgent({ input: { ...input, needsEnterApart: true } });
  played.agent.dispatch({ type: "viewed", viewed: true });
  await played.ask("one");
  await played.clock.advance(2500);
  await played.show(`${AT_REST} half a thou`, 5000);
  expect(played.typed).toEqual(["one"]);
});

it.each([
  ["took the prompt", `${AT_REST} one`, "answered"],
  ["ignored the prompt", AT_REST, "failed"],
])("tells whether an agent with no record and no spinner %s", async (_, screen, outcome) => {
  const played = await restingAgent({
    input: { ...input, needsEnterApart: true },
    readTurns: undefined,
  });
  const call = await played.ask("one");
  await played.show(screen, 500);
  await played.show(AT_REST, 45_000);
  expect(call.result).toMatchObject({ outcome, sent: true });
});

it.each([
  ["/compact", ["/compact", "enter"]],
  ["/srv/app is down", ["/srv/app is down", "enter", "enter"]],
])("repeats a lost Enter unless it may have completed a command: %s", async (prompt, typed) => {
  const played = await restingAgent({ input: { ...input, needsEnterApart: true } });
  await played.ask(prompt);
  await played.show(`${AT_REST} ${prompt}`, 3000);
  expect(played.typed.map((text) => text.trim())).toEqual(typed);
});

it("tries Enter for 20 s, and then waits 20 s for the turn", async () => {
  const played = await restingAgent({ input: { ...input, needsEnterApart: true } });
  const call = await played.ask("one");
  await played.show(`${AT_REST} one`, 17_000);
  const before = played.typed.length;
  await played.clock.advance(3000);
  const all = played.typed.length;
  expect(all).toBeGreaterThan(before);
  await played.clock.advance(19_000);
  expect([played.typed.length, call.result]).toEqual([all, undefined]);
  await played.clock.advance(2000);
  expect(call.result).toMatchObject({ outcome: "blocked", sent: true });
});

it("leaves no draft behind when its caller goes before the Enter", async () => {
  const played = await restingAgent({ input: { ...input, needsEnterApart: true } });
  (await played.ask("one")).hangUp();
  await played.show(`${AT_REST} one`, 1000);
  expect(played.typed).toEqual(["one", "enter"]);
});

it("repeats an Enter that was sent apart and lost, also after the box was hidden", async () => {
  const played = await restingAgent({ input: { ...input, needsEnterApart: true } });
  await played.ask("one");
  await played.show(`${AT_REST} one`, 1000);
  await played.show("loading", 500);
  await played.show(`${AT_REST} one`, 1500);
  expect(played.typed).toEqual(["one", "enter", "enter"]);
});

it.each([
  ["a draft", `${AT_REST} half a thought`, /draft/],
  ["a menu", `pick a model\n${AT_REST}`, /menu/],
  ["a dialog", dialog("rm x"), /needs you/],
  ["a viewer", "transcript", /does not show its prompt box/],
])("types nothing at %s", async (_, screen, reason) => {
  const played = await restingAgent();
  await played.begin("one");
  await played.end(answered("1"));
  await played.show(screen);
  const call = await played.ask("two");
  await played.clock.advance(3000);
  expect(call.result).toMatchObject({ outcome: "blocked", sent: false });
  expect(call.result.reason).toMatch(reason);
  expect(played.typed).toEqual([]);
});

it("types nothing at an agent whose adapter describes no prompt box", async () => {
  const played = await restingAgent({ input: undefined });
  const call = await played.ask("one");
  expect(call.result).toMatchObject({ outcome: "blocked", sent: false });
});

it("types nothing at the shell, nor at the next agent in the pane", async () => {
  const played = await restingAgent();
  await played.begin("by hand");
  const waiting = await played.ask("one");
  played.quit();
  await played.start(11);
  await played.show(AT_REST, 2000);
  played.quit();
  const late = await played.ask("two");
  for (const { result } of [waiting, late]) {
    expect(result).toMatchObject({ outcome: "exited", sent: false });
  }
  expect(played.typed).toEqual([]);
});

it("types nothing for a caller who has gone, or whose time is up", async () => {
  const played = await restingAgent();
  await played.begin("by hand");
  const timed = await played.ask("one", { timeout_ms: 300 });
  (await played.ask("two")).hangUp();
  await played.clock.advance(300);
  expect(timed.error).toMatchObject({ code: "timeout", message: "timed out with nothing typed" });
  await played.end(answered("0"), 5000);
  expect(played.typed).toEqual([]);
});

it("leaves an answer unread if its caller did not wait for it", async () => {
  const played = await restingAgent();
  for (const params of [{ wait: false }, { timeout_ms: 500 }]) {
    const call = await played.ask("one", params);
    await played.begin("one");
    await played.clock.advance(500);
    expect(call.result?.outcome ?? call.error.code).toBe(params.timeout_ms ? "timeout" : "sent");
    await played.end(answered("1"));
    expect(played.agent.state.unread).toBe(true);
  }
  expect(played.notifications).toHaveLength(2);
});

it("waits for a report that is far behind the screen", async () => {
  const played = await restingAgent({ authority: "lifecycle" });
  await played.report("idle");
  const call = await played.ask("one");
  await played.show("thinking", 30_000);
  expect(call.result).toBeUndefined();
  await played.begin("one");
  await played.report("working");
  await played.report("idle");
  await played.end(answered("1"));
  expect(call.result).toMatchObject({ outcome: "answered", answer: "1" });
});

it("lets no prompt end its own paste or run in a shell", async () => {
  const played = await restingAgent();
  for (const text of ["!ls", " \x1b[0m!ls", "\u200b !ls", "\x1b[2J\x03"]) {
    expect((await played.ask(text)).error.code).toBe("invalid_prompt");
  }
  await played.ask("a\x1b[201~\x03\r\nb\u200e @file");
  expect(played.typed).toEqual(["a\nb @file ", "enter"]);
});

it.each([
  [{ outcome: "failed", error: "429\nrate limit" }, "failed", "429 rate limit"],
  [{ outcome: "interrupted" }, "interrupted", "the turn ended as interrupted"],
  [{}, "interrupted", "the turn stopped before its end"],
])("says how a turn ended that has no answer: %j", async (ending, outcome, reason) => {
  const played = await restingAgent();
  const call = await played.ask("one");
  await played.begin("one");
  await played.end(ending, 3000);
  expect(call.result).toMatchObject({ outcome, reason, sent: true });
});

it("gives a question whole whose first frame lacks the command", async () => {
  const played = await restingAgent();
  const call = await played.ask("tidy up");
  await played.begin("tidy up");
  await played.show(dialog(""), 60);
  await played.show(dialog("rm x"), 300);
  expect(call.result.question.text).toContain("rm x");
});

it("says that an agent has gone in mid-turn, or needs a person", async () => {
  const played = await restingAgent();
  const first = await played.ask("one");
  await played.begin("one");
  await played.show(dialog("rm x"), 200);
  expect(first.result).toMatchObject({ outcome: "blocked", question: played.facts().question });
  await played.end({ outcome: "interrupted" });
  const second = await played.ask("two");
  await played.begin("two");
  played.quit();
  await played.clock.advance(100);
  expect(second.result).toMatchObject({ outcome: "exited", sent: true });
});

it("still waits for an agent whose answers cannot be read, and says so", async () => {
  const played = await restingAgent({ readTurns: undefined });
  const call = await played.ask("one");
  await played.show("thinking", 5000);
  expect(call.result).toBeUndefined();
  await played.show(AT_REST, 1000);
  expect(call.result).toMatchObject({
    outcome: "answered",
    reason: "Nagi cannot read what drawn says",
  });
});

it("does not say that nothing was typed when the time runs out during the typing", async () => {
  const played = await restingAgent();
  played.reading = new Promise(() => undefined);
  const call = await played.ask("hello", { timeout_ms: 50 });
  expect(played.typed).toEqual(["hello", "enter"]);
  expect(call.error.message).toBe("timed out waiting for the turn's end");
});

it.each(["/etc/hosts is wrong", "/** A comment */"])("waits for the turn of %s", async (text) => {
  const played = await restingAgent();
  const call = await played.ask(text);
  await played.clock.advance(5000);
  await played.begin(text);
  await played.end(answered("late"));
  expect(call.result).toMatchObject({ outcome: "answered", answer: "late" });
});
