import { EventEmitter } from "node:events";
import type { Connection, NagiClient } from "@nagi/protocol/client";
import { messageOf } from "../output/failure.js";

/** A prompt that its agent has not got. */
export interface Unsent {
  paneId: string;
  /** What the user calls the agent. */
  name: string;
  text: string;
  /** Set while the server waits to type it. Closing it takes the prompt back. */
  connection?: Connection;
  /** Why it began no turn, as a part of a sentence. Absent if the user put it aside. */
  reason?: string;
  /** The server or host could not be heard, so it may have been typed all the same. */
  unsure?: boolean;
}

const NO_WORD = ["host_unavailable", "closed"];

/** How a sentence about a prompt that came back begins. */
export function notSent({ unsure }: Unsent): string {
  return unsure ? "Perhaps not sent" : "Not sent";
}

/** Prompts on their way, which may be for as long as an agent works, and those that came back. */
export class Outbox extends EventEmitter<{ settled: [prompt: Unsent, sent: boolean] }> {
  readonly #prompts = new Set<Unsent>();

  constructor(private readonly client: NagiClient) {
    super();
  }

  get all(): Unsent[] {
    return [...this.#prompts];
  }

  for(paneId: string): Unsent[] {
    return this.all.filter((prompt) => prompt.paneId === paneId);
  }

  keep(prompt: Unsent): void {
    if (prompt.text.trim() !== "") this.#prompts.add(prompt);
  }

  /** Takes prompts out, so that they are not sent, and gives their text. */
  takeBack(prompts: readonly Unsent[]): string[] {
    for (const prompt of prompts) {
      this.#prompts.delete(prompt);
      prompt.connection?.close();
    }
    return prompts.map(({ text }) => text);
  }

  /** Never rejects. The event `settled` says what came of it. */
  async send(prompt: Unsent): Promise<void> {
    const connection = this.client.connect();
    prompt.connection = connection;
    this.#prompts.add(prompt);
    const params = { target: prompt.paneId, text: prompt.text, wait: false };
    const {
      sent,
      reason = "it needs you first",
      outcome,
    } = await connection
      .request("agent.ask", params, { timeoutMs: Infinity })
      .catch((error: { code?: string }) => {
        prompt.unsure = NO_WORD.includes(error.code ?? "");
        return { sent: false, reason: messageOf(error), outcome: "failed" };
      });
    connection.close();
    if (!this.#prompts.has(prompt)) return;
    prompt.connection = undefined;
    prompt.reason = outcome === "sent" ? undefined : reason.replace(/\.$/, "");
    if (sent) this.#prompts.delete(prompt);
    this.emit("settled", prompt, sent);
  }
}
