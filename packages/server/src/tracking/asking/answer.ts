import type { ScreenQuestion } from "@nagi/core";
import { ApiError, type ParsedParams } from "@nagi/protocol";
import { authorship } from "../../model/status.js";
import { questionOf } from "../../model/turn.js";
import { sleep } from "../../support/clock.js";
import { plainText } from "../../support/plain-text.js";
import { noteDialog } from "../dialog.js";
import { DIALOG_MS, type Exchange, REDRAW_MS } from "./exchange.js";

/** How long a dialog may stay on the screen after its keys, before it counts as the next one. */
const CLOSE_MS = 3000;
/** Keys that come in one read could be taken for a paste. */
const KEY_GAP_MS = 40;
/** How long the highlight may take to follow the arrow keys. */
const MOVE_MS = 3000;
/** How long another question must last to be more than a half-drawn frame of the same one. */
const CHANGE_MS = 400;

type Choice = Pick<ParsedParams<"agent.answer">, "key" | "question_id">;

/**
 * Presses the keys that pick an option, or without a `key` those that decline. Before each key it
 * checks that the same dialog is on the screen. It resolves once that dialog has gone.
 * @throws ApiError
 */
export async function answerDialog(
  exchange: Exchange,
  { key, question_id }: Choice,
): Promise<void> {
  const { agent } = exchange;
  const blocked = (): boolean => authorship(agent.state).state === "blocked";
  await exchange.until(() => !blocked() || agent.state.dialog !== undefined, DIALOG_MS);
  // A caller that names no question means the one of now, and not one that is drawn meanwhile.
  const id = question_id ?? questionOf(agent.state)?.id;
  const { dialog, statusSince } = agent.state;
  let keys: string[] | undefined;
  let lastKeyAt = exchange.now;
  let differsSince: number | undefined;
  do {
    if (keys || differsSince !== undefined) await sleep(agent.clock, KEY_GAP_MS);
    await agent.typeChosen(async () => {
      const question = await noteQuestion(exchange);
      if (!blocked() || questionOf(agent.state)?.id !== id) {
        differsSince ??= exchange.now;
        if (blocked() && exchange.now < differsSince + CHANGE_MS) return undefined;
        const now = blocked() ? "asks something else now" : "asks nothing now";
        throw new ApiError("question_changed", `${exchange.name} ${now}, so nothing was answered`);
      }
      differsSince = undefined;
      // A busy agent may read Enter before it has moved its highlight, and pick another option.
      const left = question?.options.find((option) => option.key === key)?.keys?.length;
      if (keys?.length === 1 && key !== undefined && left !== 1) {
        if (exchange.now < lastKeyAt + MOVE_MS) return undefined;
        throw refusal(
          exchange,
          `${exchange.name} did not highlight that option, so nothing was picked`,
        );
      }
      lastKeyAt = exchange.now;
      keys ??= [...keysFor(exchange, question, key)];
      exchange.commit();
      return { keys: keys.splice(0, 1) };
    });
  } while (keys?.length !== 0);

  // Until the next dialog is drawn, an agent that is still blocked is so by the old one. That may
  // tick the option before it closes, so other labels do not make it the next.
  const closed = (): boolean => {
    const now = agent.state;
    const isNext = now.statusSince !== statusSince || now.dialog?.text !== dialog?.text;
    return !blocked() || (now.dialog !== undefined && isNext);
  };
  // A half-erased dialog reads as another, so the next one must last.
  const staysClosed = async (): Promise<boolean> => {
    if (closed() && blocked()) {
      await sleep(agent.clock, REDRAW_MS);
      noteDialog(agent, await questionOnScreen(exchange));
    }
    return closed();
  };
  let gone = false;
  const end = exchange.now + CLOSE_MS;
  while (!(await staysClosed()) && !exchange.left && exchange.now < end) {
    if (gone && agent.state.dialog) break;
    gone = !agent.state.dialog;
    await agent.nextEvent(end - exchange.now);
  }
  // A dialog that only follows a refusal is part of the same answer.
  const next = closed() && blocked() ? await questionOnScreen(exchange) : undefined;
  if (next?.endsDenial) return answerDialog(exchange, {});
  if (!closed() || !blocked()) agent.dispatch({ type: "answered" });
}

async function questionOnScreen({ agent, entry }: Exchange): Promise<ScreenQuestion | undefined> {
  const screen = await agent.styledScreen();
  return screen && entry?.detector.question(screen);
}

/** Reads the screen anew, and tells the model what it asks. */
async function noteQuestion(exchange: Exchange): Promise<ScreenQuestion | undefined> {
  const { agent } = exchange;
  const question = await questionOnScreen(exchange);
  if (exchange.left || agent.state.shown.agent === undefined) {
    throw new ApiError("agent_not_running", `no agent runs in pane ${agent.id}`);
  }
  noteDialog(agent, question);
  return question;
}

function refusal({ agent }: Exchange, why: string): ApiError {
  return new ApiError("agent_answer_unavailable", `${why}. Open the pane: nagi attach ${agent.id}`);
}

function keysFor(
  exchange: Exchange,
  question: ScreenQuestion | undefined,
  key: string | undefined,
): readonly string[] {
  const { name } = exchange;
  const byHand = `This answer must be given in ${name} itself`;
  if (!question) throw refusal(exchange, `Nagi cannot read this dialog of ${name}`);
  if (key === undefined) {
    if (question.denyKeys) return question.denyKeys;
    throw refusal(exchange, byHand);
  }
  const option = question.options.find((each) => each.key === key);
  if (!option && question.options.length > 0) {
    const known = question.options.map((each) => each.key).join(", ");
    throw new ApiError(
      "invalid_key",
      `the question has no option ${plainText(key)}, only ${known}`,
    );
  }
  if (question.truncated)
    throw refusal(exchange, "The screen shows only a part of what would be approved");
  if (option?.keys) return option.keys;
  throw refusal(exchange, byHand);
}
