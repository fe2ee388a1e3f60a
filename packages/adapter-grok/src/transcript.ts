import type { TranscriptFacts, Turn } from "@nagi/core";

export const transcript: TranscriptFacts = {
  path: "sessions/*/{id}/updates.jsonl",
  titles: [{ path: "sessions/*/{id}/summary.json", field: "session_summary" }],
  read({ get, text }): Turn | undefined {
    const said = text("params.update.content.text");
    switch (get("params.update.sessionUpdate")) {
      case "user_message_chunk":
        // Grok wakes itself with a hidden message when work in the background ends.
        if (get("params.update._meta.hideFromScrollback")) return {};
        return said === undefined ? undefined : { prompt: said };
      case "agent_message_chunk":
        return said === undefined ? undefined : { answer: said };
      case "tool_call":
        return {};
      case "turn_completed":
        switch (get("params.update.stop_reason")) {
          case "end_turn":
            return { outcome: "answered" };
          case "cancelled":
            return { outcome: "interrupted" };
          case "error":
            return { outcome: "failed", error: text("params.update.agent_result") };
          default:
            return {};
        }
      default:
        return undefined;
    }
  },
};
