import { randomUUID } from "node:crypto";
import { type Content, type Dialect, type Send, textOf } from "./dialect.js";
import type { Conversation } from "./script.js";

interface Block {
  type: string;
  text?: string;
  content?: Content;
}

interface Request {
  tools?: unknown[];
  messages: { role: string; content: string | Block[] }[];
}

function entryOf(block: Block): Conversation["entries"][number] {
  return block.type === "tool_result"
    ? { from: "tool", text: textOf(block.content) }
    : { from: "user", text: block.text ?? "" };
}

function open(send: Send, block: object): void {
  const usage = { input_tokens: 10, output_tokens: 1 };
  const id = `msg_${randomUUID()}`;
  const message = { id, type: "message", role: "assistant", model: "mock", content: [], usage };
  send({ type: "message_start", message });
  send({ type: "content_block_start", index: 0, content_block: block });
}

function close(send: Send, reason: string): void {
  send({ type: "content_block_stop", index: 0 });
  send({ type: "message_delta", delta: { stop_reason: reason }, usage: { output_tokens: 5 } });
  send({ type: "message_stop" });
}

/** `POST /v1/messages` */
export const anthropicMessages: Dialect<Request> = {
  read(request: Request): Conversation {
    const entries = request.messages
      .filter((message) => message.role === "user")
      .flatMap(({ content }) =>
        typeof content === "string" ? [{ type: "text", text: content }] : content,
      )
      .map(entryOf);
    return { hasTools: Boolean(request.tools?.length), entries };
  },

  async say(send, pieces): Promise<void> {
    open(send, { type: "text", text: "" });
    for await (const text of pieces) {
      send({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } });
    }
    close(send, "end_turn");
  },

  call(send, { name, input }): void {
    const id = `toolu_${randomUUID().replaceAll("-", "")}`;
    open(send, { type: "tool_use", id, name, input: {} });
    const delta = { type: "input_json_delta", partial_json: JSON.stringify(input) };
    send({ type: "content_block_delta", index: 0, delta });
    close(send, "tool_use");
  },
};
