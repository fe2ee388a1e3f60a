import type { Dialect } from "./dialect.js";
import type { Conversation } from "./script.js";

interface Request {
  tools?: { functionDeclarations?: unknown[] }[];
  contents: { role: string; parts: { text?: string; functionResponse?: { response: object } }[] }[];
}

function chunk(parts: object[], finishReason?: "STOP"): Record<string, unknown> {
  return {
    candidates: [{ content: { role: "model", parts }, finishReason }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
  };
}

/** `POST /v1beta/models/<model>:streamGenerateContent` */
export const geminiContent: Dialect<Request> = {
  read(request: Request): Conversation {
    const parts = request.contents.flatMap(({ role, parts }) => (role === "user" ? parts : []));
    return {
      hasTools: request.tools?.some((tool) => tool.functionDeclarations?.length) ?? false,
      entries: parts.map(({ text = "", functionResponse }) =>
        functionResponse
          ? { from: "tool", text: JSON.stringify(functionResponse.response) }
          : { from: "user", text },
      ),
    };
  },

  async say(send, pieces): Promise<void> {
    for await (const text of pieces) send(chunk([{ text }]));
    send(chunk([{ text: "" }], "STOP"));
  },

  call(send, { name, input }): void {
    send(chunk([{ functionCall: { name, args: input } }], "STOP"));
  },
};
