import { randomUUID } from "node:crypto";
import { type Content, type Dialect, type Send, textOf } from "./dialect.js";
import type { Conversation } from "./script.js";

interface Request {
  tools?: unknown[];
  input: { type?: string; role?: string; content?: Content; output?: Content }[];
}

function open(send: Send): string {
  const id = `resp_${randomUUID()}`;
  send({ type: "response.created", response: { id } });
  return id;
}

function close(send: Send, id: string, item: object): void {
  send({ type: "response.output_item.done", output_index: 0, item });
  const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
  send({ type: "response.completed", response: { id, usage } });
}

/** `POST /v1/responses` */
export const openAiResponses: Dialect<Request> = {
  read(request: Request): Conversation {
    const entries = request.input.flatMap((item): Conversation["entries"] => {
      if (item.type === "function_call_output")
        return [{ from: "tool", text: textOf(item.output) }];
      return item.role === "user" ? [{ from: "user", text: textOf(item.content) }] : [];
    });
    return { hasTools: Boolean(request.tools?.length), entries };
  },

  async say(send, pieces): Promise<void> {
    const id = open(send);
    const item = { type: "message", id: `msg_${randomUUID()}`, role: "assistant", content: [] };
    send({ type: "response.output_item.added", output_index: 0, item });
    let text = "";
    for await (const delta of pieces) {
      text += delta;
      send({ type: "response.output_text.delta", item_id: item.id, output_index: 0, delta });
    }
    close(send, id, { ...item, content: [{ type: "output_text", text }] });
  },

  call(send, { input, ...tool }): void {
    close(send, open(send), {
      type: "function_call",
      call_id: `call_${randomUUID()}`,
      arguments: JSON.stringify(input),
      ...tool,
    });
  },
};
