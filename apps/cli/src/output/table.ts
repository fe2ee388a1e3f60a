import stringWidth from "string-width";
import { colors, type Paint } from "./colors.js";
import { printable } from "./printable.js";

export type Cell = string | { text: string; paint: Paint };

/** Lines up rows under a header. Cells may hold anything: wide characters keep columns aligned. */
export function formatTable(header: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const cells = [header.map((text) => ({ text, paint: colors.dim })), ...rows].map((row) =>
    row.map((cell) => {
      const { text, paint } = typeof cell === "string" ? { text: cell, paint: String } : cell;
      const shown = printable(text);
      return { painted: shown && paint(shown), width: stringWidth(shown) };
    }),
  );
  const widths = header.map((_, column) =>
    Math.max(...cells.map((row) => row[column]?.width ?? 0)),
  );
  const lines = cells.map((row) =>
    row
      .map(({ painted, width }, column) => painted + " ".repeat((widths[column] ?? width) - width))
      .join("  ")
      .trimEnd(),
  );
  return `${lines.join("\n")}\n`;
}
