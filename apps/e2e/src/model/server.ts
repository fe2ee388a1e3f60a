import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { anthropicMessages } from "./anthropic.js";
import { openAiChat } from "./chat.js";
import type { Dialect, Send } from "./dialect.js";
import { geminiContent } from "./gemini.js";
import { openAiResponses } from "./responses.js";
import {
  type Cue,
  type ModelTools,
  type Move,
  nextMove,
  PROVIDER_ERROR,
  promptFor,
} from "./script.js";

const DIALECTS: Record<string, Dialect<unknown>> = {
  "/v1/messages": anthropicMessages,
  "/v1/responses": openAiResponses,
  "/v1/chat/completions": openAiChat,
  "/v1beta/models/*:streamGenerateContent": geminiContent,
};

/** A model provider on loopback that follows the cues in its prompts. */
export class MockModel {
  /** How the agent that is being driven calls its tools. */
  tools: ModelTools;
  /** What the last tool that the agent ran gave back. */
  lastToolResult: string | undefined;
  readonly #logFile: string;
  readonly #refusals = new Map<string, number>();
  /** The open streams that are being held, by prompt. */
  readonly #held = new Map<ServerResponse, { prompt: string; resume: () => void }>();
  readonly #released = new Set<string>();
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch((error: unknown) => {
      this.#log({ url: request.url, error: String(error) });
      response.destroy();
    });
  });

  constructor(tools: ModelTools, logFile: string) {
    this.tools = tools;
    this.#logFile = logFile;
  }

  /** Starts serving, and gives the base URL. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  isHolding(cue: Cue): boolean {
    return [...this.#held.values()].some(({ prompt }) => prompt === promptFor(cue));
  }

  refusals(cue: Cue): number {
    return this.#refusals.get(promptFor(cue)) ?? 0;
  }

  /** Lets the answer to a cue finish, now and from now on. */
  release(cue: Cue): void {
    this.#released.add(promptFor(cue));
    for (const { prompt, resume } of this.#held.values()) {
      if (prompt === promptFor(cue)) resume();
    }
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = new URL(request.url ?? "/", "http://localhost").pathname;
    if (path === "/release") {
      for (const { resume } of this.#held.values()) resume();
      response.end();
      return;
    }
    const dialect = DIALECTS[path.replace(/(?<=\/models\/)[^:]+/, "*")];
    if (!dialect) {
      this.#log({ path, status: 404 });
      response.writeHead(404).end();
      return;
    }
    const body = await json(request);
    const conversation = dialect.read(body);
    const result = conversation.entries.findLast(({ from }) => from === "tool");
    if (conversation.hasTools) this.lastToolResult = result?.text;
    const move = nextMove(conversation, this.tools, (cue) => this.refusals(cue));
    this.#log({ path, move, body });

    if (move.type === "refuse") {
      if (move.cue.kind === "error") await this.#hold(move.cue, response);
      this.#refusals.set(promptFor(move.cue), this.refusals(move.cue) + 1);
      const type = move.status < 500 ? "invalid_request_error" : "api_error";
      response.writeHead(move.status, { "content-type": "application/json" });
      response.end(
        JSON.stringify({
          type: "error",
          error: { type, code: move.status, message: move.cue.words ?? PROVIDER_ERROR },
        }),
      );
      return;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (move.type === "answer") {
      await dialect.say(sender(response), this.#pieces(move, response));
    } else {
      // A subagent that answers through a tool has no text to stop half way through.
      if (move.cue.kind === "child" || move.cue.kind === "late")
        await this.#hold(move.cue, response);
      dialect.call(sender(response), move.call);
    }
    response.end();
  }

  async *#pieces(move: Move & { type: "answer" }, response: ServerResponse): AsyncIterable<string> {
    // Of a `background` turn, only the subagent is held.
    if (move.cue?.held && move.cue.kind !== "background") {
      yield "Let me see.\n\n";
      await this.#hold(move.cue, response);
    }
    yield move.text;
  }

  async #hold(cue: Cue, response: ServerResponse): Promise<void> {
    const prompt = promptFor(cue);
    if (!cue.held || this.#released.has(prompt)) return;
    await new Promise<void>((resume) => {
      this.#held.set(response, { prompt, resume });
      response.once("close", resume);
    });
    this.#held.delete(response);
  }

  #log(entry: object): void {
    appendFileSync(this.#logFile, `${JSON.stringify({ at: new Date(), ...entry })}\n`);
  }
}

function sender(response: ServerResponse): Send {
  return (event) => {
    if (event === "[DONE]") response.write("data: [DONE]\n\n");
    else {
      const name = event.type ? `event: ${event.type}\n` : "";
      response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
    }
  };
}
