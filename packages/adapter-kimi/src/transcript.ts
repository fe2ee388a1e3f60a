import type { TranscriptFacts, Turn } from "@nagi/core";

const OUTCOMES = new Map<unknown, Turn["outcome"]>([
  ["completed", "answered"],
  ["cancelled", "interrupted"],
  ["failed", "failed"],
]);

export const transcript: TranscriptFacts = {
  path: "sessions/*/{id}/agents/main/wire.jsonl",
  titles: [{ path: "sessions/*/{id}/state.json", field: "title" }],
  read({ get, text }): Turn | undefined {
    switch (get("event.type") ?? get("type")) {
      case "turn.prompt":
        return get("origin.kind") === "user" ? { prompt: text("input") ?? "" } : {};
      case "step.begin":
        return {};
      case "content.part":
        return get("event.part.type") === "text" ? { answer: text("event.part.text") } : undefined;
      case "turn.ended":
        return { outcome: OUTCOMES.get(get("reason")), error: text("error.message") };
      default:
        return undefined;
    }
  },
};
