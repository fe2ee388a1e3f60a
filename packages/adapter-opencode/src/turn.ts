import type { Reporter } from "@nagi/core/plugin";

type ReportedTurn = NonNullable<Parameters<Reporter["describe"]>[0]["turn"]>;

/** A piece of a message. `synthetic` marks text that the agent adds to a prompt. */
export interface Part {
  id?: string;
  messageID?: string;
  type?: string;
  text?: string;
  synthetic?: boolean;
}

/** What the `chat.message` hook is given of a prompt. */
export interface Prompt {
  message?: { id?: string };
  parts?: Part[];
}

/** An answer is a message for each step. `summary` marks a compaction's. */
export interface Message {
  id: string;
  role?: string;
  parentID?: string;
  finish?: string;
  summary?: unknown;
}

export interface Failure {
  name?: string;
  data?: { message?: string };
}

/** One prompt and what came of it, gathered from the agent's events. */
export class Turn {
  readonly id: string | undefined;
  readonly #prompt: string;
  readonly #steps = new Map<string, { finish?: string; texts: Map<unknown, string> }>();
  #failure: Failure | undefined;
  #ended = false;

  constructor({ message, parts = [] }: Prompt) {
    const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
    this.id = message?.id;
    this.#prompt = typed.map(({ text }) => text).join("\n");
  }

  get ended(): boolean {
    return this.#ended;
  }

  noteMessage({ id, role, finish, summary }: Message): void {
    if (role !== "assistant" || summary) return;
    const step = this.#steps.get(id);
    // A new step after a failure is a retry, as after a compaction.
    if (!step) this.#failure = undefined;
    this.#steps.set(id, { finish, texts: step?.texts ?? new Map() });
  }

  notePart({ id, messageID = "", type, text }: Part): void {
    if (type === "text" && text?.trim()) this.#steps.get(messageID)?.texts.set(id, text);
  }

  noteFailure(failure: Failure): void {
    this.#failure = failure;
  }

  end(): void {
    this.#ended = true;
  }

  report(): ReportedTurn {
    const steps = [...this.#steps.values()];
    const texts = steps.findLast((step) => step.texts.size > 0)?.texts;
    const said = {
      id: this.id,
      prompt: this.#prompt,
      answer: texts && [...texts.values()].join("\n\n"),
    };
    if (!this.#ended) return said;
    const { name, data } = this.#failure ?? {};
    if (name && name !== "MessageAbortedError") {
      return { ...said, outcome: "failed", error: data?.message ?? name };
    }
    // A denied tool call ends the turn with no further step.
    const { finish = "tool-calls" } = steps.at(-1) ?? {};
    return { ...said, outcome: name || finish === "tool-calls" ? "interrupted" : "answered" };
  }
}
