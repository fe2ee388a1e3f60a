import { isDeepStrictEqual } from "node:util";
import type { ScreenQuestion } from "@nagi/core";
import type { Dialog } from "../model/tracked-state.js";
import { plainLines } from "../support/plain-text.js";
import type { StateHolder } from "./state-holder.js";

/** What the model keeps of a question on the screen. Its keys are read again when they are needed. */
export function dialogOf(question: ScreenQuestion | undefined): Dialog | undefined {
  if (!question) return undefined;
  const { text, summary, options, truncated, denyKeys } = question;
  return {
    text: plainLines(text),
    summary,
    options: options.map(({ key, label }) => ({ key, label: plainLines(label) })),
    truncated: truncated || undefined,
    answerable: denyKeys !== undefined || options.some(({ keys }) => keys),
  };
}

export function noteDialog(agent: StateHolder, question: ScreenQuestion | undefined): void {
  const dialog = dialogOf(question);
  if (!isDeepStrictEqual(dialog, agent.state.dialog)) agent.dispatch({ type: "dialog", dialog });
}
