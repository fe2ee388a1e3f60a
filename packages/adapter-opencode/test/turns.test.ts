import { expect, it } from "vitest";
import opencode from "../src/index.js";
import { event, init, prompt, run, status } from "./host.js";

const [busy, idle] = [status("root", "busy"), status("root", "idle")];
const asks = (id, text) => ({
  ...prompt("root"),
  output: {
    message: { id },
    parts: [
      { type: "text", text },
      { type: "text", text: "added by the agent", synthetic: true },
    ],
  },
});
const step = (id, parentID, finish, sessionID = "root") =>
  event("message.updated", { sessionID, info: { id, role: "assistant", parentID, finish } });
const says = (messageID, text, sessionID = "root", type = "text") =>
  event("message.part.updated", { sessionID, part: { id: type, messageID, type, text } });
const fails = (name, message) =>
  event("session.error", { sessionID: "root", error: { name, data: { message } } });

/** The last word on each turn, and the last topic. */
async function reported(...rows) {
  const all = (await run(opencode, [init, ...rows])).reports.flat().map(({ params }) => params);
  const turns = new Map(all.flatMap(({ turn }) => (turn ? [[turn.id, turn]] : [])));
  return { turns: [...turns.values()], topic: all.at(-1).topic };
}

it("reports a prompt and the last thing that the agent itself said to it", async () => {
  const { turns } = await reported(
    ...[asks("u1", "Fix it"), busy, step("a1", "u1", "tool-calls"), says("a1", "Let me look.")],
    ...[step("a2", "u1"), says("a2", "hmm", "root", "reasoning"), says("a2", "Fi")],
    ...[says("a2", "Fixed."), step("a2", "u1", "stop")],
    ...[step("s1", "x", "stop", "task"), says("s1", "from a subagent", "task"), idle],
  );
  expect(turns).toEqual([{ id: "u1", prompt: "Fix it", answer: "Fixed.", outcome: "answered" }]);
});

it.each([
  ["an error", [fails("APIError", "429"), idle], { outcome: "failed", error: "429" }],
  ["an error after its end", [idle, fails("APIError", "429")], { outcome: "failed", error: "429" }],
  ["Esc", [fails("MessageAbortedError"), idle], { outcome: "interrupted" }],
  ["a denial", [step("a1", "u1", "tool-calls"), idle], { outcome: "interrupted" }],
  ["a retry", [fails("APIError"), step("a2", "u1", "stop"), idle], { outcome: "answered" }],
])("says how a turn ended with %s", async (_, rows, ending) => {
  const { turns } = await reported(asks("u1", "Go"), busy, step("a1", "u1"), ...rows);
  expect(turns).toEqual([{ id: "u1", prompt: "Go", ...ending }]);
});

it("gives a queued prompt its own answer", async () => {
  const { turns } = await reported(
    ...[asks("u1", "one"), busy, step("a1", "u1"), asks("u2", "two"), says("a1", "1")],
    ...[step("a1", "u1", "stop"), step("a2", "u2", "stop"), says("a2", "2"), idle],
  );
  expect(turns.map(({ prompt, answer, outcome }) => [prompt, answer, outcome])).toEqual([
    ["one", "1", "answered"],
    ["two", "2", "answered"],
  ]);
});

it("reports a title that comes late, and not the one that a new session starts with", async () => {
  const titled = (title) => event("session.updated", { info: { id: "root", title } });
  const turn = [asks("u1", "Go"), busy, titled("New session - 2026-01-01T00:00:00Z"), idle];
  expect((await reported(...turn)).topic).toBeUndefined();
  expect((await reported(...turn, titled("Orders table"))).topic).toBe("Orders table");
});

it("says where an answer is cut off that no request could hold", async () => {
  const long = [asks("u1", "Go"), busy, step("a1", "u1", "stop"), says("a1", "\0".repeat(2e5))];
  const [{ answer }] = (await reported(...long, idle)).turns;
  expect(answer).toBe(`${"\0".repeat(150_000)}\n[The rest is cut off.]`);
});

it("cuts a prompt to 10,000 characters", async () => {
  const [{ prompt }] = (await reported(asks("u1", "x".repeat(10_001)), busy, idle)).turns;
  expect(prompt).toHaveLength(10_000);
});
