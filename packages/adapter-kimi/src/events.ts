import type { EventTable } from "@nagi/core";

const prompt = "tool_call_id";
const manual = [{ field: "trigger", is: ["manual"] }];

/**
 * Subagents share their parent's conversation id, and end their turns with the same events. Only a
 * count tells them apart: SubagentStop follows a success, and nothing but StopFailure a failure.
 */
export const events: EventTable = {
  sessionId: ["session_id"],
  rules: [
    {
      on: ["SessionStart"],
      when: [{ field: "source", is: ["resume"] }],
      does: ["identify", "abort"],
    },
    // A fresh conversation starts only with its first prompt, so this is no sign of being idle.
    { on: ["SessionStart"], does: ["identify"] },
    { on: ["UserPromptSubmit"], does: ["identify", "work"] },
    // A question needs no permission: the tool call itself is the wait.
    {
      on: ["PreToolUse"],
      when: [{ field: "tool_name", is: ["AskUserQuestion"] }],
      does: ["ask"],
      prompt,
    },
    { on: ["TurnStarted", "PreToolUse"], does: ["work"] },
    { on: ["PermissionRequest"], does: ["ask"], prompt },
    // Kimi does not wait for these, so they may come after the turn's end, and must not reopen it.
    { on: ["PermissionResult", "PostToolUse", "PostToolUseFailure"], does: ["answer"], prompt },
    { on: ["SubagentStart"], does: ["enter"] },
    { on: ["SubagentStop"], does: ["leave"] },
    { on: ["Stop"], does: ["finish"] },
    { on: ["StopFailure"], does: ["fail"] },
    { on: ["Interrupt"], does: ["abort"] },
    // An automatic compaction is part of a turn. /compact stands alone, and no Stop follows it.
    { on: ["PreCompact"], when: manual, does: ["work"] },
    { on: ["PostCompact"], when: manual, does: ["finish"] },
    { on: ["SessionEnd"], does: ["release"] },
  ],
};
