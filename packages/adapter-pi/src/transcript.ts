import type { TranscriptFacts, Turn } from "@nagi/core";

const OUTCOMES = new Map<unknown, Turn["outcome"]>([
  ["stop", "answered"],
  ["length", "answered"],
  ["aborted", "interrupted"],
  ["error", "failed"],
]);

/** Pi reports the path of its transcript. Agents that are built on Pi write the same rows. */
export const transcript: TranscriptFacts = {
  titles: [{ field: "name" }],
  read({ get, text }): Turn | undefined {
    const role = get("type") === "message" && get("message.role");
    if (role === "user") return { prompt: text("message.content") ?? "" };
    if (role !== "assistant") return role === "toolResult" ? {} : undefined;
    const outcome = OUTCOMES.get(get("message.stopReason"));
    const error = outcome === "failed" ? text("message.errorMessage") : undefined;
    return { answer: text("message.content"), outcome, error };
  },
};
