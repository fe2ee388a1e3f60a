import type { EventTable } from "@nagi/core";

/** Hooks of different events overtake each other, so each is matched to its run. */
export const events: EventTable = {
  sessionId: ["session_id"],
  placeholders: ["session-init"],
  turn: "run_id",
  rules: [
    { on: ["SessionStart"], does: ["identify", "abort"] },
    // After /new, the prompt still carries the old thread's id. The run has the right one.
    { on: ["UserPromptSubmit"], does: ["work"], staleSession: true },
    { on: ["AgentStart"], does: ["identify", "work"] },
    { on: ["PreToolUse", "SubagentStart", "SubagentEnd"], does: ["work"] },
    { on: ["PermissionRequest"], does: ["ask"], prompt: "tool_call_id" },
    { on: ["PermissionResult"], does: ["answer"], prompt: "tool_call_id" },
    // The only sign of an open question.
    { on: ["Notification"], when: [{ field: "reason", is: ["ask_question"] }], does: ["ask"] },
    // The answer ends the run, with a Stop that says "complete", and a new run follows.
    { on: ["AgentEnd"], when: [{ field: "stop_reason", is: ["suspended"] }], does: ["continue"] },
    { on: ["AgentEnd", "Stop"], does: ["finish"] },
    { on: ["Interrupt"], does: ["abort"] },
    { on: ["SessionEnd"], does: ["release"] },
  ],
};
