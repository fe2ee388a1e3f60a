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
        // An answer that was cut short has no token count.
        const ends = get("usageMetadata") && !parts.some(({ functionCall }) => functionCall);
        return { answer: textOf(parts) || undefined, outcome: ends ? "answered" : undefined };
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
