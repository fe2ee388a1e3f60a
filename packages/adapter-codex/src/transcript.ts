import type { TranscriptFacts, Turn } from "@nagi/core";

export const transcript: TranscriptFacts = {
  path: "sessions/*/*/*/rollout-*-{id}.jsonl",
  promptMark: "UserMessage",
  titles: [{ path: "session_index.jsonl", field: "thread_name", idField: "id" }],
  read({ get, text }): Turn | undefined {
    // Rows of the type `response_item` also hold text that Codex injects.
    switch (get("type") === "event_msg" && (get("payload.item.type") ?? get("payload.type"))) {
      case "UserMessage":
        return { prompt: text("payload.item.content") ?? "" };
      case "AgentMessage":
        return { answer: text("payload.item.content") };
      case "Plan":
        return { answer: text("payload.item.text") };
      case "turn_aborted":
        return { outcome: "interrupted" };
      case "task_complete":
        return get("payload.error")
          ? { outcome: "failed", error: text("payload.error.message") }
          : { outcome: "answered" };
      default:
        // A command may end after its turn has, so a step counts from its call.
        return /_call$/.test(String(get("payload.type"))) ? {} : undefined;
    }
  },
};
