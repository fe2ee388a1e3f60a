import { eastAsianWidth } from "get-east-asian-width";
import type { ColumnRange } from "./input.js";
import type { Screen } from "./rule.js";

/** A character, with the marks and joined characters that share its cells. */
const GLYPH = /.(?:\u200D\p{Extended_Pictographic}|[\p{Mn}\p{Me}\p{Cf}\p{Emoji_Modifier}])*/gsu;

/** The screen with only some of its columns; `undefined` if it has no such columns. */
export function cutColumns(screen: Screen, range: ColumnRange | undefined): Screen | undefined {
  if (!range) return screen;
  const start = range.from === undefined ? 0 : columnOf(range.from, screen.text);
  if (start === undefined) return undefined;
  const edge = (source: string | undefined): number =>
    (source === undefined ? undefined : columnOf(source, screen.text)) ?? Infinity;
  const { before, centredBefore, width = Infinity } = range;
  const end = Math.min(edge(before), edge(centredBefore) - start, start + width);
  if (start === 0 && end === Infinity) return screen;
  const rows = screen.text.split("\n").map((row) => cutRow(row, start, end));
  return { ...screen, text: rows.join("\n") };
}

function columnOf(source: string, text: string): number | undefined {
  const match = [...text.matchAll(new RegExp(source, "gimu"))].at(-1);
  if (!match) return undefined;
  const before = text.slice(0, match.index);
  const glyphs = before.slice(before.lastIndexOf("\n") + 1).match(GLYPH) ?? [];
  return [...glyphs].reduce((column, glyph) => column + cellsOf(glyph), 0);
}

function cutRow(row: string, start: number, end: number): string {
  let kept = "";
  let column = 0;
  for (const [glyph] of row.matchAll(GLYPH)) {
    if (column >= end) break;
    if (column >= start) kept += glyph;
    column += cellsOf(glyph);
  }
  return kept;
}

function cellsOf(glyph: string): number {
  return eastAsianWidth(glyph.codePointAt(0) ?? 0);
}
