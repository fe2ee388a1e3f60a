import { homedir } from "node:os";
import { printable } from "../output/printable.js";

/** A number of the 256-colour palette, or `#rrggbb`. */
export type Color = number | `#${string}`;

export interface Style {
  color?: Color;
  background?: Color;
  bold?: boolean;
  dim?: boolean;
  italic?: boolean;
  underline?: boolean;
  inverse?: boolean;
}

/** Text in one style. Only {@link span} makes one, so none holds anything a terminal would act on. */
export interface Span extends Style {
  readonly text: string;
  readonly width: number;
}

export type Line = readonly Span[];

const HOME = homedir();
/** Latin letters, arrows, box drawing and Braille: one cell each, and most of any screen. */
const NARROW =
  /^[ -~\u00a1-\u00ac\u00ae-\u024f\u2010-\u2027\u2039\u203a\u2190-\u21ff\u2298\u2500-\u25fc\u2713\u2715\u2800-\u28ff]*$/;

/** In UTF-16 units, for each cell. It bounds how much of a long text is looked at. */
export const MAX_CHARACTER_LENGTH = 16;

// Loading Unicode's tables takes as long as Node's own start, so these wait for text that needs them.
let segmenter: Intl.Segmenter | undefined;
let stringWidth: typeof import("string-width").default | undefined;

function graphemes(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text);
}

function measure(text: string): number {
  if (NARROW.test(text)) return text.length;
  stringWidth ??= (require("string-width") as typeof import("string-width")).default;
  return stringWidth(text);
}

/** Invisible characters that stand alone take a cell on some terminals, and none on others. */
function visible(text: string): string {
  return printable(text).replace(/[\u00ad\u200b\u200e\u200f\u2060-\u2064\ufeff]/g, "");
}

export function span(text: string, style: Style = {}): Span {
  if (NARROW.test(text)) return { ...style, text, width: text.length };
  const shown = visible(text);
  return { ...style, text: shown, width: measure(shown) };
}

export function gap(width: number): Span {
  return span(" ".repeat(Math.max(0, width)));
}

export function widthOf(line: Line): number {
  return line.reduce((sum, { width }) => sum + width, 0);
}

/** The longest start of `text` that fits, never ending inside a character. */
function startOf(text: string, width: number): string {
  if (NARROW.test(text)) return text.slice(0, Math.max(0, width));
  let used = 0;
  for (const { segment, index } of graphemes(text)) {
    used += measure(segment);
    if (used > width) return text.slice(0, index);
  }
  return text;
}

/** Cuts what does not fit, and marks the cut. */
export function clip(line: Line, width: number, mark = "…"): Line {
  if (widthOf(line) <= width) return line;
  if (width <= 0) return [];
  const kept: Span[] = [];
  let room = width - mark.length;
  for (const part of line) {
    if (part.width > room) return [...kept, span(startOf(part.text, room) + mark, part)];
    kept.push(part);
    room -= part.width;
  }
  return kept;
}

/** Cuts at the start, for a path or a field, whose end says most. */
export function clipStart(part: Span, width: number): Span {
  if (part.width <= width) return part;
  if (NARROW.test(part.text)) return span(`…${part.text.slice(part.width - width + 1)}`, part);
  let kept = "";
  let used = 0;
  for (const { segment } of [...graphemes(part.text)].reverse()) {
    used += measure(segment);
    if (used >= width) break;
    kept = segment + kept;
  }
  return span(`…${kept}`, part);
}

/** Exactly `width` cells. */
export function fit(line: Line, width: number): Line {
  const clipped = clip(line, width);
  return [...clipped, gap(width - widthOf(clipped))];
}

/** `left` and `right` at the two ends of a row. `left` gives way. */
export function spread(left: Line, right: Line, width: number): Line {
  return clip([...fit(left, width - widthOf(right)), ...right], width);
}

export function joined(parts: readonly Line[], separator: Span): Line {
  return parts
    .filter((part) => widthOf(part) > 0)
    .flatMap((part, index) => (index === 0 ? part : [separator, ...part]));
}

/** Breaks text into indented lines, at spaces where it can. */
export function paragraph(text: string, width: number, style: Style = {}, indent = 1): Line[] {
  return [...breakLine(text, width, style, indent)];
}

/** As {@link paragraph}, for text of any length that has lines of its own. */
export function* wrap(text: string, width: number, style: Style = {}, indent = 1): Generator<Line> {
  for (const line of text.split(/\r?\n/)) {
    if (line === "") yield [];
    else yield* breakLine(line.replaceAll("\t", "    "), width, style, indent);
  }
}

function* breakLine(text: string, width: number, style: Style, indent: number): Generator<Line> {
  const room = Math.max(2, width - indent - 1);
  for (let rest = visible(text); rest !== ""; ) {
    const head = rest.slice(0, room * MAX_CHARACTER_LENGTH);
    const most = startOf(head, room) || head;
    const space = most.length === rest.length ? -1 : head.lastIndexOf(" ", most.length);
    const taken = space > 0 ? rest.slice(0, space) : most;
    yield [gap(indent), span(taken, style)];
    rest = rest.slice(taken.length).trimStart();
  }
}

/** Which `height` rows of `count` to show, so that the selected one is among them. */
export function firstVisible(selected: number, count: number, height: number): number {
  return Math.max(0, Math.min(selected - Math.floor(height / 2), count - height));
}

export function withoutLastCharacter(text: string): string {
  return text.slice(0, graphemes(text).containing(text.length - 1)?.index);
}

/** Whether each word of `sought` is in one of the texts, in any case. */
export function hasWords(texts: readonly (string | undefined)[], sought: string): boolean {
  const fold = (text: string): string => text.normalize().toLowerCase();
  const all = fold(texts.join("\n"));
  return fold(sought)
    .split(/\s+/)
    .every((word) => all.includes(word));
}

/** Writes the home directory as `~`, in a path or in a message that names paths. */
export function tilde(text: string, home: string = HOME): string {
  if (home.length < 2 || !text.includes(home)) return text;
  return text.replaceAll(home, (_, at: number) => {
    const [before = " ", after = " "] = [text[at - 1], text[at + home.length]];
    return /[\s("']/.test(before) && /[/\s)"']/.test(after) ? "~" : home;
  });
}
