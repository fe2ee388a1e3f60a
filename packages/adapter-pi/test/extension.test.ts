import { describeHarmlessPlugin } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import pi from "../src/index.js";
import { event, OMP_API, PI_API, replay, run, said } from "./host.js";

const start = event("session_start", { reason: "startup" });
const turn = [start, event("agent_start"), event("session_shutdown", { reason: "quit" })];
const afterStart = async (...events) => (await said(pi, PI_API, [start, ...events])).slice(1);

describeHarmlessPlugin((env) => run(pi, PI_API, turn, env));

it("reports the true state at every step of a real session", async () => {
  const [working, idle] = ["agent_start: working", "agent_settled: idle"];
  const dialog = ["ui_prompt_start: blocked", "ui_prompt_end: working"];
  const quit = "session_shutdown: release";
  // The captured session files do not exist here, so a resumed session counts as new.
  const reopened = "session_start: new:040b idle";

  expect(await replay(pi, PI_API, new URL("fixtures/events.jsonl", import.meta.url))).toEqual([
    ["start", "session_start: new:9106 idle"],
    ["one prompt", working, idle],
    ["tool call; an extension asks first; approve", working, ...dialog, idle],
    ["tool call; an extension asks first; deny", working, ...dialog, idle],
    [
      "dialog opened by an extension command while idle; Esc closes it",
      "ui_prompt_start: blocked",
      "ui_prompt_end: idle",
    ],
    ["Esc during streaming", working, idle],
    ["HTTP 503 twice, then success", working, idle],
    ["HTTP 503 until retries run out", working, idle],
    ["Esc during the retry wait", working, idle],
    ["HTTP 400", working, idle],
    ["built-in /model picker, Esc"],
    ["/new", reopened],
    ["one prompt", working, idle],
    ["/reload", reopened],
    ["/reload during a run", working, idle],
    ["/quit", quit],
    ["pi --session <path>, then Ctrl+D", reopened, quit],
    ["pi --session <id>, then SIGHUP", reopened, quit],
    ["pi --session <path that does not exist>", "session_start: new:1b28 idle", quit],
    ["pi --session <id> from another folder"],
    ["print mode: pi -p hello"],
    ["pi --mode rpc"],
  ]);
});

it("calls a start with an existing file a resume, and sends the path with each report", async () => {
  const sessionFile = import.meta.filename;
  const { reports } = await run(pi, PI_API, [
    event("session_start", { reason: "startup" }, { sessionFile }),
  ]);
  const session = {
    source: "nagi:pi",
    agent_session_id: "id-0001",
    agent_session_path: sessionFile,
  };
  expect(reports[0].map(({ params }) => params)).toMatchObject([
    { ...session, session_start_source: "resume" },
    { ...session, state: "idle" },
  ]);
});

it("reports no session under --no-session, which could not be resumed", async () => {
  const events = [event("session_start", {}, { sessionFile: undefined })];
  expect(await said(pi, PI_API, events)).toEqual(["idle"]);
});

it.each(["session_compact", "session_compact_failed"])("works from /compact to %s", async (end) => {
  expect(await afterStart(event("session_before_compact"), event(end))).toEqual([
    "working",
    "idle",
  ]);
});

it("stays working through a compaction inside a run", async () => {
  const events = ["agent_start", "session_before_compact", "session_compact", "agent_settled"];
  expect(await afterStart(...events.map((name) => event(name)))).toEqual([
    "working",
    "",
    "",
    "idle",
  ]);
});

it("asks a Pi without agent_settled whether it is idle", async () => {
  const end = (isIdle) => ({ ...event("agent_end", {}, { isIdle }), runTimers: true });
  expect(await afterStart(event("agent_start"), end(false), end(true))).toEqual([
    "working",
    "",
    "idle",
  ]);
});

it("is blocked while any other extension says so on the bus", async () => {
  const events = [true, true, false, false].map((active) => event("nagi:blocked", { active }));
  expect(await afterStart(...events)).toEqual(["blocked", "", "", "idle"]);
});

it("survives payloads of another shape", async () => {
  const events = [event("ui_prompt_start", null), event("nagi:blocked", null)];
  expect(await afterStart(...events, event("agent_start"))).toEqual(["", "", "working"]);
});

it("is silent when OMP loads it from a shared directory", async () => {
  expect(await said(pi, OMP_API, turn)).toEqual(["", "", ""]);
});
