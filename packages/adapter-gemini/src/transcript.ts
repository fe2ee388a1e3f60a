import type { TranscriptFacts, TranscriptRow, Turn } from "@nagi/core";

/** What Gemini tells the model in the user's name. */
const NO_PROMPT =
  /^(?:<(?:session|hook)_context>|User has manually exited Plan Mode|I ran the following shell command:|System: )/;

/** Content is a string, or parts that have no `type`. */
function contentOf({ get, text }: TranscriptRow): string | undefined {
  const parts = get("content");
  if (!Array.isArray(parts)) return text("content");
  if (parts.some((part) => Object(part).functionResponse)) return undefined;
  // A prompt's later parts hold the files that it names with `@`.
  const first = parts.map(Object).find((part) => typeof part.text === "string" && !part.thought);
  return first?.text;
}

export const transcript: TranscriptFacts = {
  // A resumed session reports a file that it never writes.
  path: "tmp/*/chats/session-*-{id:8}.jsonl",
  titles: [{ field: "$set.summary" }],
  read(row): Turn | undefined {
    const content = contentOf(row);
    switch (row.get("type")) {
      case "user":
        if (content === undefined) return {};
        return NO_PROMPT.test(content) ? undefined : { prompt: content };
      case "gemini":
        // A message that calls tools is written again, with them.
        if (row.get("toolCalls") || content === undefined) return {};
        return { answer: content, outcome: "answered" };
      case "info":
        return content === "Request cancelled." ? { outcome: "interrupted" } : undefined;
      case "error":
        // A mistyped command is recorded as an error too.
        return content?.startsWith("[API Error")
          ? { outcome: "failed", error: content }
          : undefined;
      default:
        return undefined;
    }
  },
};
