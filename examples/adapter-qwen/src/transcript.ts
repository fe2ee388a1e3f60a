import type { TranscriptFacts, Turn } from "@nagi/core";

interface Part {
  text?: string;
  thought?: boolean;
  functionCall?: unknown;
}

const partsOf = (value: unknown): Part[] => (Array.isArray(value) ? value.map(Object) : []);
const textOf = (parts: Part[]): string =>
  parts
    .map(({ text = "", thought }) => (thought ? "" : text))
    .join("")
    .trim();

// The hook reports the file, so it needs no `path`.
export const transcript: TranscriptFacts = {
  titles: [{ field: "systemPayload.customTitle" }],
  read({ get, text }): Turn | undefined {
    const parts = partsOf(get("message.parts"));
    switch (get("type")) {
      case "user":
        // A subagent's result comes as a user's row too.
        return get("provenance") === "real_user" ? { prompt: textOf(parts) } : {};
      case "assistant": {
        const answer = textOf(parts) || undefined;
        if (parts.some(({ functionCall }) => functionCall)) return { answer };
        // An answer that Esc cut short has neither count.
        const isWhole = get("usageMetadata") ?? get("contextWindowSize");
        return { answer, outcome: isWhole ? "answered" : "interrupted" };
      }
      case "tool_result":
        return get("toolCallResult.status") === "cancelled" ? { outcome: "interrupted" } : {};
      default: {
        const error = text("systemPayload.uiEvent.error_message");
        const isOwn = !get("systemPayload.uiEvent.subagent_name");
        return error && isOwn ? { outcome: "failed", error } : undefined;
      }
    }
  },
};
