import { clip, gap, span } from "../ui/text.js";
import { colors, type Paint } from "./colors.js";

export type Cell = string | { text: string; paint: Paint };

/**
 * Lines up rows under a header. Cells may hold anything: wide characters keep columns aligned.
 * @param width Where lines are cut.
 */
export function formatTable(
  header: readonly string[],
  rows: readonly (readonly Cell[])[],
  width: number = Infinity,
): string {
  const cells = [header.map((text) => ({ text, paint: colors.dim })), ...rows].map((row) =>
    row.map((cell) => {
      const { text, paint } = typeof cell === "string" ? { text: cell, paint: String } : cell;
      return { part: span(text), paint };
    }),
  );
  const widths = header.map((_, column) =>
    Math.max(...cells.map((row) => row[column]?.part.width ?? 0)),
  );
  const lines = cells.map((row) => {
    const padded = row.flatMap(({ part }, column) => [
      part,
      gap((widths[column] ?? 0) - part.width + 2),
    ]);
    const filled = padded.slice(0, padded.findLastIndex(({ text }) => text.trim() !== "") + 1);
    const paintAt = (at: number): Paint => row[at / 2]?.paint ?? String;
    return clip(filled, width)
      .map(({ text }, at) => text && paintAt(at)(text))
      .join("");
  });
  return `${lines.join("\n")}\n`;
}

/** A cell of at most `width` columns. */
export function shortCell(text: string, width: number): string {
  return clip([span(text)], width)[0]?.text ?? "";
}
