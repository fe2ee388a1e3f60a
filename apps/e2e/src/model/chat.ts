import { randomUUID } from "node:crypto";
import { type Content, type Dialect, type Send, textOf } from "./dialect.js";
import type { Conversation } from "./script.js";

interface Request {
  tools?: unknown[];
  messages: { role: string; content?: Content }[];
}

function open(send: Send): { add: (delta: object) => void; close: (reason: string) => void } {
  const chunk = { id: randomUUID(), object: "chat.completion.chunk", created: 1, model: "mock" };
  return {
    add(delta): void {
      const choice = { index: 0, delta: { role: "assistant", ...delta }, finish_reason: null };
      send({ ...chunk, choices: [choice] });
    },
    close(reason): void {
      const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
      send({ ...chunk, choices: [{ index: 0, delta: {}, finish_reason: reason }], usage });
      send("[DONE]");
    },
  };
}

/** `POST /v1/chat/completions` */
export const openAiChat: Dialect<Request> = {
  read(request: Request): Conversation {
    const entries = request.messages.flatMap(({ role, content }): Conversation["entries"] =>
      role === "user" || role === "tool" ? [{ from: role, text: textOf(content) }] : [],
    );
    return { hasTools: Boolean(request.tools?.length), entries };
  },

  async say(send, pieces): Promise<void> {
    const stream = open(send);
    for await (const content of pieces) stream.add({ content });
    stream.close("stop");
  },

  call(send, { name, input }): void {
    const stream = open(send);
    const id = `call_${randomUUID().slice(0, 8)}`;
    const called = { name, arguments: JSON.stringify(input) };
    stream.add({ tool_calls: [{ index: 0, id, type: "function", function: called }] });
    stream.close("tool_calls");
  },
};
