import {
  endsLine,
  hasLineBreak,
  indentAt,
  insertion,
  lineBreakOf,
  previousLineEnd,
  type Span,
  type Splice,
  skipBlanks,
  skipBlanksBack,
  startsLine,
} from "./text.js";

/**
 * Items between brackets, parted by commas: a JSON object or array, a TOML inline table or array,
 * a YAML flow collection. The span includes the brackets.
 */
export interface BracketList extends Span {
  items: readonly Span[];
  /** Matches a comma or a comment, globally. */
  punctuation: RegExp;
}

export const SLASH_PUNCTUATION = /,|\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g;
export const HASH_PUNCTUATION = /,|#[^\r\n]*/g;

export interface ListStyle {
  /** What follows a comma within a line. */
  space: string;
  /** One level of indentation. */
  unit: string;
  /** Give the items of an empty list a line each. */
  expand: boolean;
}

/** Writes an item: on one line, or if given an indent, over as many as it likes. */
export type Render = (indent: string | undefined) => string;

/** What lies between two items, or an item and a bracket. */
interface Gap extends Span {
  comma: Span | undefined;
  comments: Span[];
  endsInLineComment: boolean;
}

/** The gap before item `index`; past the last item, the gap before the closing bracket. */
function gapBefore(text: string, list: BracketList, index: number): Gap {
  const start = list.items[index - 1]?.end ?? list.start + 1;
  const end = list.items[index]?.start ?? list.end - 1;
  const gap: Gap = { start, end, comma: undefined, comments: [], endsInLineComment: false };
  for (const { 0: token, index: at } of text.slice(start, end).matchAll(list.punctuation)) {
    const span = { start: start + at, end: start + at + token.length };
    if (token === ",") gap.comma = span;
    else gap.comments.push(span);
    gap.endsInLineComment = token !== "," && !token.startsWith("/*");
  }
  return gap;
}

/** Adds items after the last one and its comments, in the list's own layout. */
export function appendItems(
  text: string,
  list: BracketList,
  renders: readonly Render[],
  style: ListStyle,
): Splice[] {
  const last = list.items.at(-1);
  const tail = gapBefore(text, list, list.items.length);
  const isEmpty = !last && tail.comments.length === 0;
  const tailBreaks = hasLineBreak(text.slice(tail.start, tail.end));
  const lastOnOwnLine = last !== undefined && startsLine(text, last.start);
  const ownLines = last
    ? lastOnOwnLine || tail.endsInLineComment
    : tailBreaks || (isEmpty && style.expand);

  const eol = lineBreakOf(text);
  const outer = indentAt(text, list.start);
  const indent = lastOnOwnLine ? indentAt(text, last.start) : outer + style.unit;
  const lead = ownLines ? eol + indent : style.space;
  let added = renders.map((render) => lead + render(ownLines ? indent : undefined)).join(",");
  if (tail.comma) added += ",";
  if (isEmpty && !ownLines) added = added.trimStart();
  if (isEmpty && ownLines && !tailBreaks) added += eol + outer;

  let at = Math.max(tail.start, tail.comma?.end ?? 0, tail.comments.at(-1)?.end ?? 0);
  if (ownLines && endsLine(text, at)) at = skipBlanks(text, at);
  return [...(last && !tail.comma ? [insertion(last.end, ",")] : []), insertion(at, added)];
}

/** Comments that stood inside an item, written to take its place. */
export function keptComments(text: string, item: Span, comments: readonly string[]): string {
  if (comments.length === 0) return "";
  const nextLine = lineBreakOf(text) + indentAt(text, item.start);
  return comments.map((comment) => comment + nextLine).join("");
}

/** Takes items out, undoing `appendItems` to the byte. Every comment stays, even one inside them. */
export function removeItems(
  text: string,
  list: BracketList,
  indexes: ReadonlySet<number>,
  commentsIn: (span: Span) => string[],
): Splice[] {
  const { items } = list;
  if (indexes.size === items.length && commentsIn(list).length === 0) {
    return [{ start: list.start + 1, end: list.end - 1 }];
  }
  const splices: Splice[] = [];
  const lastKept = items.findLastIndex((_, index) => !indexes.has(index));
  if (lastKept >= 0 && !gapBefore(text, list, items.length).comma) {
    const { comma } = gapBefore(text, list, lastKept + 1);
    if (comma) splices.push(comma);
  }
  // Neighbours with no comment between them go as one run.
  let runStart: Gap | undefined;
  for (const index of [...indexes].sort((a, b) => a - b)) {
    runStart ??= gapBefore(text, list, index);
    const after = gapBefore(text, list, index + 1);
    if (indexes.has(index + 1) && after.comments.length === 0) continue;
    const run = { start: runStart.end, end: after.start };
    splices.push(
      ...removeRun(text, list, runStart, after, keptComments(text, run, commentsIn(run))),
    );
    runStart = undefined;
  }
  return splices;
}

/** Removes all between two gaps, the comma after it, and the space that set it apart. */
function removeRun(
  text: string,
  list: BracketList,
  before: Gap,
  after: Gap,
  comments: string,
): Splice[] {
  const { comma } = after;
  const commaAdjoins = comma && skipBlanks(text, after.start) === comma.start;
  const loneComma = comma && !commaAdjoins ? [comma] : [];
  const start = before.end;
  const end = commaAdjoins ? comma.end : after.start;
  const next = skipBlanks(text, end);
  if (comments) return [{ start, end: next, text: comments }, ...loneComma];

  if (startsLine(text, start)) {
    if (endsLine(text, end))
      return [{ start: previousLineEnd(text, start), end: next }, ...loneComma];
    const bracketMayMoveUp = next === list.end - 1 && !before.endsInLineComment;
    if (bracketMayMoveUp) return [{ start: previousLineEnd(text, start), end }];
    return [{ start, end: next }, ...loneComma];
  }
  const opensList = skipBlanksBack(text, start) === list.start + 1;
  if (opensList) return [{ start, end: next }, ...loneComma];
  return [{ start: skipBlanksBack(text, start), end }, ...loneComma];
}
