import type { HistoryEntry, PaneInfo, Question } from "@nagi/protocol/client";
import { tokensOf, willNotResume } from "../pane-facts.js";
import {
  clip,
  clipStart,
  gap,
  joined,
  type Line,
  paragraph,
  span,
  tilde,
  widthOf,
  wrap,
} from "../text.js";
import { BAD, BOLD, FAINT, KEY, MUTED, NO_RESUME, WARNING } from "../theme.js";
import type { Turn } from "./reader.js";
import type { Row } from "./rows.js";

export const CUT_SHORT = "The agent shows only part of this. Decline it, or open the pane.";
export const NOT_ANSWERABLE = "Open the pane to answer this.";
export const OUT_OF_REACH = "It runs in another terminal, where Nagi cannot type. Go there.";

/** The rule above the preview: whose it is, and where. */
export function heading({ name, workspace, directory, pane }: Row, width: number): Line {
  const rule = span(" ─ ", FAINT);
  const notes = [
    [span(willNotResume(pane) ? `${NO_RESUME} will not resume` : "", WARNING)],
    width >= 76 ? clip([span(workspace, MUTED)], 20) : [],
    [span(pane?.pane_id ?? "closed", MUTED)],
  ];
  const right = [gap(1), ...joined(notes, rule), span(" ─", FAINT)];
  const room = width - widthOf(right) - 4;
  const title = clip([span(name, BOLD)], Math.floor(room / 2));
  const path = clipStart(span(tilde(directory), MUTED), room - widthOf(title) - 3);
  const left = [span("─ ", FAINT), ...clip([...title, rule, path], room), gap(1)];
  const fill = "─".repeat(Math.max(0, width - widthOf(left) - widthOf(right)));
  return [...left, span(fill, FAINT), ...right];
}

/** What was reported about it, for which its row may lack the room. */
export function reported(pane: PaneInfo, width: number): Line[] {
  const message = pane.question ? "" : (pane.message ?? "");
  const line = joined([[span(pane.title ?? "", BOLD)], [span(message)], tokensOf(pane)], gap(2));
  return widthOf(line) > width / 5 ? [[gap(1), ...line]] : [];
}

/** What is known of a conversation that does not run. */
export function conversationRows(entry: HistoryEntry, width: number): Line[] {
  const { reason, topic = "", agent, short_id, flags, session } = entry;
  const launch = [agent, ...flags].join(" ");
  const facts = [short_id, launch, session && `session ${session}`].filter(Boolean);
  return [
    ...paragraph(reason ? `Not resumed: ${tilde(reason)}.` : "", width, WARNING),
    ...paragraph(topic, width),
    ...paragraph(tilde(facts.join(" · ")), width, MUTED),
  ];
}

/** The prompt on one line. */
export function promptLine(prompt: string | undefined, width: number): Line {
  if (!prompt) return [];
  const text = prompt.slice(0, 4 * width).replace(/\s+/g, " ");
  return clip([span(` You: ${text}`, MUTED)], width - 1);
}

export function* questionRows(question: Question, width: number): Generator<Line> {
  yield* wrap(question.text, width);
  const style = question.truncated ? MUTED : KEY;
  const options = question.options.map(({ key, label }) => [span(key, style), span(` ${label}`)]);
  const together = joined(options, gap(3));
  if (widthOf(together) > width - 2) {
    for (const { key, label } of question.options) {
      const start = span(` ${key} `, style);
      const rows = [...wrap(label, width - start.width, {}, 0)];
      yield* rows.map((row, at) => [at === 0 ? start : gap(start.width), ...row]);
    }
  } else if (options.length > 0) yield [gap(1), ...together];
}

export function* turnRows({ answer, error }: Turn, width: number): Generator<Line> {
  if (error) yield* wrap(error, width, BAD);
  if (answer) yield* wrap(answer, width);
}

/** A screen's rows. Where they do not fit, the blank ones go. */
export function screenRows(screen: readonly Line[], height: number): readonly Line[] {
  if (screen.length <= height) return screen;
  return screen.filter((line) => !line.every(({ text }) => /^[\s│┃]*$/.test(text)));
}
