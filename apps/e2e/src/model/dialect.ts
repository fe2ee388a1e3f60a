import type { Conversation, ToolCall } from "./script.js";

/** Sends one server-sent event, named after its `type` if it has one. */
export type Send = (event: Record<string, unknown> | "[DONE]") => void;

/** One provider's streaming API. */
export interface Dialect<Request> {
  read(request: Request): Conversation;
  /** Streams text in the pieces that it comes in. */
  say(send: Send, pieces: AsyncIterable<string>): Promise<void>;
  call(send: Send, call: ToolCall): void;
}

/** Anthropic's and OpenAI's APIs give content as a string or as a list of parts. */
export type Content = string | null | undefined | { text?: string }[];

export function textOf(content: Content): string {
  return Array.isArray(content)
    ? content.map((part) => part.text ?? "").join("\n")
    : (content ?? "");
}
