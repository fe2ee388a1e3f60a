import type { Reporter } from "@nagi/core/plugin";
import { type Failure, type Message, type Part, type Prompt, Turn } from "./turn.js";

/** The parts of a bus event that hold what is said. */
export interface Said {
  /** The session or the message that the event is about. */
  info?: Message & { title?: string };
  part?: Part;
  error?: Failure;
}

/** The title of a session that the model has yet to name. */
const UNNAMED = /^New session - \d{4}-/;

/** Follows what is said in the pane's session. */
export interface Words {
  prompted(prompt: Prompt): void;
  handle(type: string, said: Said): void;
  /** The session has come to rest. */
  ended(): void;
}

/** @param resend Reports the present state again, for news that no change of state will carry. */
export function followWords(reporter: Pick<Reporter, "describe">, resend: () => void): Words {
  let turn: Turn | undefined;
  /** Prompts that the agent has taken in while it is at an earlier one. */
  let queued: Turn[] = [];
  let title: string | undefined;
  let told: string | undefined;

  /** Hands over what has changed. It goes with the next state. */
  function tell(): void {
    const words = { turn: turn?.report(), topic: title };
    const text = JSON.stringify(words);
    if (text !== told) reporter.describe(words);
    told = text;
  }

  function end(): void {
    turn?.end();
    tell();
  }

  return {
    prompted(prompt): void {
      if (!prompt.message?.id) return;
      if (turn && !turn.ended) return void queued.push(new Turn(prompt));
      turn = new Turn(prompt);
      tell();
    },
    handle(type, { info, part, error }): void {
      if (type === "message.updated" && info) {
        const next = queued.findIndex(({ id }) => id === info.parentID);
        if (next !== -1) {
          end();
          resend();
          turn = queued.splice(0, next + 1).at(-1);
          tell();
          resend();
        }
        turn?.noteMessage(info);
      } else if (type === "message.part.updated" && part) turn?.notePart(part);
      else if (type === "session.error" && error) turn?.noteFailure(error);
      else if (type === "session.updated" && !UNNAMED.test(info?.title ?? "")) title = info?.title;
      else return;
      // A failure or a title may come after the session has come to rest.
      if (!turn?.ended) return;
      tell();
      resend();
    },
    ended(): void {
      queued = [];
      if (turn && !turn.ended) end();
    },
  };
}
