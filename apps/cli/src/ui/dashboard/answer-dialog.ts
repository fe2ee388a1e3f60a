import type { Key, Page, Stage } from "../draw/scene.js";
import { PATIENT } from "../patience.js";
import { GOOD, type Hint, MUTED, WARNING } from "../theme.js";
import type { Dialog } from "./dialogs.js";
import type { Preview } from "./preview.js";
import { CUT_SHORT, NOT_ANSWERABLE } from "./preview-text.js";
import type { PaneRow } from "./rows.js";

/** A key that comes sooner than this after something was drawn was pressed without seeing it. */
export const GLANCE_MS = 400;

export interface AnswerActions {
  open(): void;
  answered(): void;
}

/** Picks an option of the question in the preview, or declines it. */
export function answerDialog(
  { client, say }: Stage,
  { id, name, pane: { question, answerable } }: PaneRow,
  preview: Preview,
  actions: AnswerActions,
): Dialog {
  const keys = question?.options.map(({ key }) => key) ?? [];
  const decline = keys.some((key) => key.startsWith("d")) ? "delete" : "d";
  /** The start of a key that has several characters. */
  let typed = "";

  /** Why a key may not answer, if it may not. */
  const objection = ({ at }: Key, approves: boolean): string | undefined => {
    const { shown } = preview;
    if (!answerable) return NOT_ANSWERABLE;
    if (approves && question?.truncated) return CUT_SHORT;
    if (approves && shown && !shown.wholeSince) return "Read it to its end first: Space scrolls.";
    const since = (approves ? shown?.wholeSince : shown?.since) ?? Infinity;
    if (at < since + GLANCE_MS) return "Not sent: it had only just appeared. Press again.";
    return undefined;
  };

  const send = async (key: Key, choice: { key: string } | { deny: true }): Promise<boolean> => {
    const { shown } = preview;
    if (shown && (shown.rowId !== id || shown.question.id !== question?.id)) {
      say("Not sent: that is no longer the question on screen.", WARNING);
      return true;
    }
    const why = objection(key, "key" in choice);
    say(why ?? "Answering…", why ? WARNING : MUTED);
    if (why) return false;
    const params = { target: id, question_id: question?.id, ...choice };
    const { sent, reason = "" } = await client.request("agent.answer", params, PATIENT);
    const label = question?.options.find(
      (each) => "key" in choice && each.key === choice.key,
    )?.label;
    if (sent) say(label ? `Answered ${name}: ${label}` : `Declined for ${name}.`, GOOD);
    else say(`Not sent. ${reason}`, WARNING);
    if (sent) actions.answered();
    return true;
  };

  return {
    view(): Partial<Page> {
      const range = keys.length > 2 ? `${keys[0]}-${keys.at(-1)}` : keys.join(" ");
      const hints: (Hint | false | undefined)[] = [
        answerable && keys.length > 0 && !question?.truncated && [typed || range, "choose"],
        answerable && [decline === "d" ? "d" : "Del", "decline"],
        ["↑↓", "scroll", "optional"],
        ["Enter", keys.includes(typed) ? "send" : "open"],
        ["Esc", "cancel"],
      ];
      return { hints: hints.filter((hint) => !!hint) };
    },
    async press(key): Promise<boolean> {
      const begun = key.text && key.name !== "paste" ? typed + key.text : undefined;
      const fitting = keys.filter((each) => begun && each.startsWith(begun));
      const whole = key.name === "enter" ? typed : fitting.length === 1 ? begun : undefined;
      typed = "";
      if (whole && keys.includes(whole)) return send(key, { key: whole });
      if (begun && fitting.length > 0) typed = begun;
      else if (key.name === decline) return send(key, { deny: true });
      else if (key.name === "enter") actions.open();
      else if (key.name === "escape" || key.name === "q") return true;
      else if (!preview.scroll(key.name) && !answerable) {
        say(NOT_ANSWERABLE, WARNING);
      }
      return key.name === "enter";
    },
  };
}
