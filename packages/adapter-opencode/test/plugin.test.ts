import { describeHarmlessPlugin } from "@nagi/adapter-testkit";
import { describe, expect, it } from "vitest";
import opencode from "../src/index.js";
import {
  dispose,
  event,
  expectedSteps,
  init,
  prompt,
  replay,
  run,
  said,
  status,
  timeouts,
} from "./host.js";

const turn = [init, prompt("root"), status("root", "busy"), status("root", "idle"), dispose];
const begin = [init, prompt("root"), status("root", "busy")];
const inRun = async (...rows) => (await said(opencode, [...begin, ...rows])).slice(begin.length);
const asked = (sessionID, id) => event("permission.asked", { sessionID, id, permission: "bash" });
const replied = (sessionID, requestID) => event("permission.replied", { sessionID, requestID });

describeHarmlessPlugin((env) => run(opencode, turn, { env }));

it("reports the true state at every step of a real session", async () => {
  const steps = await replay(opencode, new URL("fixtures/events.jsonl", import.meta.url));
  expect(steps).toEqual(expectedSteps(["61Tr", "5630", "UV7A"]));
});

it("stays blocked until both of two approvals are answered", async () => {
  expect(
    await inRun(asked("root", "a"), asked("root", "b"), replied("root", "a"), replied("root", "b")),
  ).toEqual(["blocked", "", "", "working"]);
});

it("drops an approval that an interrupt left open", async () => {
  expect(await inRun(asked("root", "a"), status("root", "idle"))).toEqual(["blocked", "idle"]);
});

it("ignores a resumed subagent, which acts before any event names its parent", async () => {
  expect(
    await inRun(
      prompt("task"),
      event("session.updated", { info: { id: "task", parentID: "root" } }),
      status("task", "busy"),
      status("root", "idle"),
      status("task", "busy"),
    ),
  ).toEqual(["", "", "", "idle", ""]);
});

it("works until all root sessions rest, and keeps the one last prompted", async () => {
  expect(
    await inRun(
      event("session.created", { info: { id: "next" } }),
      prompt("next"),
      status("root", "busy"),
      status("next", "idle"),
      status("root", "idle"),
    ),
  ).toEqual(["new:next", "working", "", "", "idle"]);
});

it("gives up on a prompt that no run follows", async () => {
  expect(await said(opencode, [init, prompt("root"), timeouts])).toEqual([
    "idle",
    "new:root working",
    "idle",
  ]);
});

it("keeps working through a long run with a message queued behind it", async () => {
  expect(await inRun(prompt("root"), timeouts)).toEqual(["", ""]);
});

it("keeps its state when it is loaded for a second directory", async () => {
  expect(await inRun(init, status("root", "idle"))).toEqual(["", "idle"]);
});

it("survives payloads of another shape", async () => {
  const rows = [{ via: "hook", name: "chat.message" }, event("session.status"), { via: "event" }];
  expect(await inRun(...rows, status("root", "idle"))).toEqual(["", "", "", "idle"]);
});

describe("on the main thread", () => {
  it.each(["run", "serve", "web", "acp"])("is silent in `opencode %s`", async (command) => {
    expect((await said(opencode, turn, { worker: false, args: [command] })).join("")).toBe("");
  });

  it("says nothing until a session acts", async () => {
    expect(await said(opencode, turn, { worker: false, args: ["--mini"] })).toEqual([
      "",
      "new:root working",
      "",
      "idle",
      "",
    ]);
  });
});

it.each([
  [["-s", "ses_0001"], "new:0001 idle"],
  [["--session=ses_0001"], "new:0001 idle"],
  [["--session", "ses_0001", "--fork"], "idle"],
])("started with %j, reports %j", async (args, reports) => {
  expect(await said(opencode, [init], { args })).toEqual([reports]);
});
