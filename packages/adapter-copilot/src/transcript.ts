import type { TranscriptFacts, Turn } from "@nagi/core";

export const transcript: TranscriptFacts = {
  path: "session-state/{id}/events.jsonl",
  titles: [{ path: "session-state/{id}/workspace.yaml", field: "name" }],
  read({ get, text }): Turn | undefined {
    // A subagent writes to its parent's file.
    if (get("agentId") ?? get("data.parentToolCallId")) return undefined;
    switch (get("type")) {
      case "user.message":
        return { prompt: text("data.content") ?? "" };
      case "assistant.turn_start":
        return {};
      case "assistant.message": {
        // Nothing marks the end of a turn but a message that calls no tool.
        const goesOn = Object(get("data.toolRequests")).length > 0;
        return { answer: text("data.content"), outcome: goesOn ? undefined : "answered" };
      }
      case "abort":
        return { outcome: "interrupted" };
      case "session.error":
        return { outcome: "failed", error: text("data.message") };
      default:
        return undefined;
    }
  },
};
