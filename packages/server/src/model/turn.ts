import { createHash } from "node:crypto";
import type { PaneInfo, Question, ReportedTurn } from "@nagi/protocol";
import { oneLine } from "../support/plain-text.js";
import { sameConversation } from "./conversation.js";
import type { StateEvent } from "./events.js";
import { authorship, isBusy } from "./status.js";
import type { Shown, Status, TrackedState } from "./tracked-state.js";

const REMEMBERED_TURNS = 20;

export type TurnFacts = Pick<PaneInfo, "summary" | "question" | "outcome">;

/** What an agent with this status is at, in its own words. */
export function turnFacts(state: TrackedState, status: Status = state.shown.status): TurnFacts {
  const { turn, dialog } = state;
  if (status === "working") return { summary: turn?.prompt };
  if (status !== "blocked") return { summary: turn?.error ?? turn?.answer, outcome: turn?.outcome };
  const question = questionOf(state);
  return { summary: question && oneLine(dialog?.summary ?? question.text), question };
}

/** What a blocked agent asks: by its screen, else by its report. */
export function questionOf(state: TrackedState): Question | undefined {
  const { dialog, reporter, statusSince, answerCount } = state;
  const text = dialog?.text ?? (reporter?.state === "blocked" ? reporter.message : undefined);
  // The status is still blocked while the idle after a dialog settles.
  if (text === undefined || authorship(state).state !== "blocked") return undefined;
  const { options = [], truncated } = dialog ?? {};
  // A dialog stays the same when a resized pane breaks its lines between other words.
  const words = [text, ...options.map(({ label }) => label)].join("|").replace(/\s+/g, " ");
  const hash = createHash("sha256").update(`${statusSince} ${answerCount} ${words}`);
  return { id: `q${hash.digest("hex").slice(0, 11)}`, text, options, truncated };
}

/** Takes in the agent's record of a turn. One with no end keeps the end that Nagi itself saw. */
export function applyTurn(
  draft: TrackedState,
  { prompt, answer, error, outcome }: ReportedTurn,
): void {
  const lines = { prompt: oneLine(prompt), answer: oneLine(answer), error: oneLine(error) };
  // A failure may be retried, and a prompt may be queued behind an answer.
  const goesOn = isBusy(authorship(draft).state);
  draft.turn = goesOn
    ? { prompt: lines.prompt }
    : { ...lines, outcome: outcome ?? draft.turn?.outcome };
}

/** Keeps what an accepted report says of its turn and its conversation. */
export function keepReported(draft: TrackedState, { turn, topic }: StateEvent): void {
  draft.topic = oneLine(topic) ?? draft.topic;
  if (!turn) return;
  const others = (draft.reportedTurns ?? []).filter(({ id }) => id !== turn.id);
  draft.reportedTurns = [...others.slice(1 - REMEMBERED_TURNS), turn];
  draft.topic ??= oneLine(turn.prompt);
}

/**
 * Begins and ends turns as the status does, and drops what no longer applies.
 * @param steps Each status that the event passed through.
 */
export function followTurn(
  draft: TrackedState,
  before: TrackedState,
  steps: readonly Shown[],
): void {
  const { run, conversation, shown } = draft;
  const [last, lastRun] = [before.conversation, before.run];
  const switched = last && conversation && !sameConversation(last, conversation);
  // A turn may be under way before its conversation is named, and is then that conversation's.
  if (switched && !isBusy(shown.status)) draft.turn = undefined;
  const replaced = run && run.pid !== lastRun?.pid && !run.resumed && !draft.confirmed;
  const forgotten = last && !conversation && draft.turn?.outcome !== "exited";
  if (replaced || forgotten) Object.assign(draft, { turn: undefined, unread: false });
  if (switched || replaced || forgotten) {
    Object.assign(draft, { topic: undefined, reportedTurns: undefined, dialog: undefined });
  }

  if (isBusy(shown.status) && !isBusy(before.shown.status)) {
    Object.assign(draft, { turn: undefined, unread: false, turnCount: draft.turnCount + 1 });
  }
  // The shell writes over a dead agent's screen, which may then look idle just before the exit is seen.
  const ended = before.settleAt !== undefined && (before.reporter || before.turn?.outcome);
  const cutOff = isBusy(before.shown.status) && !ended;
  if (cutOff && lastRun && shown.agent === undefined) {
    draft.turn = { ...draft.turn, outcome: "exited" };
  }
  if (steps.some(({ status }) => status === "done")) draft.unread = true;
  if (authorship(draft).state !== "blocked") draft.dialog = undefined;
}
