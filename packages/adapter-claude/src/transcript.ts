import type { TranscriptFacts, Turn } from "@nagi/core";

const INTERRUPTED = "[Request interrupted by user";

export const transcript: TranscriptFacts = {
  path: "projects/*/{id}.jsonl",
  promptMark: "human",
  titles: [{ field: "customTitle" }, { field: "aiTitle" }],
  read({ get, text }): Turn | undefined {
    const type = get("type");
    if ((type !== "user" && type !== "assistant") || get("isSidechain")) return undefined;
    const content = text("message.content");
    if (type === "user") {
      if (get("origin.kind") === "human") return { prompt: content ?? "" };
      if (content?.startsWith(INTERRUPTED)) return { outcome: "interrupted" };
      // The rest is what slash commands and compaction leave, after a turn has ended.
      return get("toolUseResult") !== undefined || get("origin") ? {} : undefined;
    }
    if (get("isApiErrorMessage")) return { outcome: "failed", error: content };
    // Claude Code itself writes these, as when it resumes a turn that was cut off.
    if (get("message.model") === "<synthetic>") return undefined;
    const ended = get("message.stop_reason") === "end_turn";
    return { answer: content, outcome: ended ? "answered" : undefined };
  },
};
