import { describeHarmlessPlugin } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import { event, OMP_API, PI_API, replay, run, said } from "../../adapter-pi/test/host.js";
import omp from "../src/index.js";

const begin = [event("session_start"), event("agent_start")];
const turn = [...begin, event("session_shutdown")];
const inRun = async (...events) => (await said(omp, OMP_API, [...begin, ...events])).slice(2);

describeHarmlessPlugin((env) => run(omp, OMP_API, turn, env));

it("reports the true state at every step of a real session", async () => {
  const [working, idle] = ["agent_start: working", "agent_end: idle"];
  const approval = ["tool_approval_requested: blocked", "tool_approval_resolved: working"];
  const question = ["tool_execution_start: blocked", "tool_execution_end: working"];
  const reopened = "session_start: startup:a7b2 idle";
  const quit = "session_shutdown: release";

  expect(await replay(omp, OMP_API, new URL("fixtures/events.jsonl", import.meta.url))).toEqual([
    ["omp --approval-mode=always-ask", "session_start: startup:050e idle"],
    ["one prompt", working, idle],
    ["tool call; approve", working, ...approval, idle],
    ["tool call; deny", working, ...approval, idle],
    ["tool call; Esc on the approval", working, ...approval, idle],
    ["the ask tool; answered", working, ...question, idle],
    // OMP fires no event for it.
    ["dialog opened by an extension command while idle; Esc closes it"],
    ["Esc during streaming", working, idle],
    ["HTTP 503 twelve times, then success", working, idle],
    ["HTTP 503 until retries run out (retry.maxRetries 1)", working, idle],
    ["HTTP 400", working, idle],
    ["a subagent (task tool)", working, ...approval, idle],
    ["/new", "session_switch: new:a201 idle"],
    ["one prompt", working, idle],
    ["/reload"],
    ["/fork", "session_switch: fork:a7b2 idle"],
    ["/restart", quit, reopened],
    ["/quit", quit],
    ["omp --resume=<path>, then Ctrl+D", reopened, quit],
    ["omp --resume=<id>, then SIGHUP", reopened, quit],
    ["omp --resume=<path that does not exist>", "session_start: startup:032e idle"],
    ["print mode: omp -p hello"],
    ["omp --mode rpc"],
  ]);
});

it("stays blocked until both of two approvals are resolved", async () => {
  const approval = (name, toolCallId) =>
    event(`tool_approval_${name}`, { toolCallId, toolName: "bash" });
  expect(
    await inRun(
      approval("requested", "a"),
      approval("requested", "b"),
      approval("resolved", "a"),
      approval("resolved", "b"),
    ),
  ).toEqual(["blocked", "", "", "working"]);
});

it("drops a question that its run left open", async () => {
  const question = event("tool_execution_start", { toolCallId: "a", toolName: "ask" });
  expect(await inRun(question, event("agent_end"))).toEqual(["blocked", "idle"]);
});

it("goes idle when Esc cancels the wait for a retry", async () => {
  expect(
    await inRun(
      event("agent_end", { willContinue: true }),
      event("auto_retry_end", { success: false }),
    ),
  ).toEqual(["", "idle"]);
});

it("follows a branch to its session", async () => {
  const branch = event("session_branch", {}, { sessionId: "id-0002" });
  expect(await inRun(branch)).toEqual(["fork:0002 idle"]);
});

it("is silent when Pi loads it from a shared directory", async () => {
  expect(await said(omp, PI_API, turn)).toEqual(["", "", ""]);
});
