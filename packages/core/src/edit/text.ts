export interface Span {
  start: number;
  end: number;
}

/** Replaces a span. Without `text`, deletes it. */
export interface Splice extends Span {
  text?: string;
}

export function insertion(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}

/** Applies splices in one pass. Offsets refer to the original, and deletions may overlap. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = "";
  let done = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(done, Math.max(done, splice.start)) + (splice.text ?? "");
    done = Math.max(done, splice.end);
  }
  return result + text.slice(done);
}

const LINE_BREAK = /\r\n|\n|\r/;

export function lineBreakOf(text: string): string {
  return LINE_BREAK.exec(text)?.[0] ?? "\n";
}

export function hasLineBreak(text: string): boolean {
  return LINE_BREAK.test(text);
}

/** Counted from 1. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(LINE_BREAK).length;
}

function isBlank(character: string | undefined): boolean {
  return character === " " || character === "\t";
}

/** Whether `character` is a line break, or lies outside the text. */
function isEdge(character: string | undefined): boolean {
  return character === undefined || character === "\n" || character === "\r";
}

export function skipBlanks(text: string, offset: number): number {
  let at = offset;
  while (isBlank(text[at])) at++;
  return at;
}

export function skipBlanksBack(text: string, offset: number): number {
  let at = offset;
  while (isBlank(text[at - 1])) at--;
  return at;
}

export function lineStart(text: string, offset: number): number {
  let at = offset;
  while (!isEdge(text[at - 1])) at--;
  return at;
}

/** Where the line's break begins. */
export function lineEnd(text: string, offset: number): number {
  let at = offset;
  while (!isEdge(text[at])) at++;
  return at;
}

export function startsLine(text: string, offset: number): boolean {
  return isEdge(text[skipBlanksBack(text, offset) - 1]);
}

export function endsLine(text: string, offset: number): boolean {
  return isEdge(text[skipBlanks(text, offset)]);
}

export function indentAt(text: string, offset: number): string {
  const start = lineStart(text, offset);
  return text.slice(start, skipBlanks(text, start));
}

/** For an offset that starts its line: where the line before it ends. */
export function previousLineEnd(text: string, offset: number): number {
  const start = skipBlanksBack(text, offset);
  return Math.max(0, start - (text.endsWith("\r\n", start) ? 2 : 1));
}

/**
 * Adds lines below the line of `offset`. Each brings the break before it, and `removeLines` takes
 * the same one away, so mixed line endings and a missing final newline come back as they were.
 */
export function insertLines(text: string, offset: number, lines: readonly string[]): string {
  const eol = lineBreakOf(text);
  const added = lines.map((line) => eol + line).join("");
  return applySplices(text, [insertion(lineEnd(text, offset), added)]);
}

export function insertLinesAbove(text: string, offset: number, lines: readonly string[]): string {
  const start = lineStart(text, offset);
  if (start > 0) return insertLines(text, previousLineEnd(text, start), lines);
  const eol = lineBreakOf(text);
  return lines.join(eol) + eol + text;
}

export function appendLines(text: string, lines: readonly string[]): string {
  if (text === "") return `${lines.join("\n")}\n`;
  const lastLine = isEdge(text.at(-1)) ? previousLineEnd(text, text.length) : text.length;
  return insertLines(text, lastLine, lines);
}

/** Removes spans that each start a line. A comment after one stays; otherwise the line goes. */
export function removeLines(text: string, spans: readonly Splice[]): string {
  let removedFirstLine = false;
  const splices = spans.map((span): Splice => {
    const end = skipBlanks(text, span.end);
    if (span.text) return span;
    if (!endsLine(text, end)) return { start: span.start, end };
    removedFirstLine ||= skipBlanksBack(text, span.start) === 0;
    return { start: previousLineEnd(text, span.start), end };
  });
  const result = applySplices(text, splices);
  return removedFirstLine ? result.replace(/^(\r\n|\n|\r)/, "") : result;
}
