import type { Color, Line } from "../text.js";
import { HAS_COLOR } from "../theme.js";

const HAS_TRUE_COLOR = process.env.TERM_PROGRAM !== "Apple_Terminal";

function colorCode(layer: 38 | 48, color: Color | undefined): string | undefined {
  if (!HAS_COLOR || color === undefined) return undefined;
  if (typeof color === "number") return `${layer};5;${color}`;
  const channels = [...Buffer.from(color.slice(1), "hex")];
  if (HAS_TRUE_COLOR) return `${layer};2;${channels.join(";")}`;
  return `${layer};5;${16 + channels.reduce((sum, each) => 6 * sum + Math.round(each / 51), 0)}`;
}

/** A line as a terminal takes it. It leaves no style on. */
export function styled(line: Line): string {
  const parts = line.map(({ text, color, background, bold, dim, italic, underline, inverse }) => {
    const switches = [bold && 1, dim && 2, italic && 3, underline && 4, inverse && 7];
    const codes = ["0", ...switches, colorCode(38, color), colorCode(48, background)];
    return `\x1b[${codes.filter(Boolean).join(";")}m${text}`;
  });
  return `${parts.join("")}\x1b[0m`;
}

/** Draws only the rows that changed. */
export class Painter {
  #shown: string[] = [];

  /** The terminal's content is no longer known. */
  forget(): void {
    this.#shown = [];
  }

  /** What to write to bring the terminal up to date. */
  paint(lines: readonly Line[]): string {
    const rows = lines.map((line, row) => `\x1b[${row + 1}H\x1b[2K${styled(line)}`);
    const changed = rows.filter((text, row) => text !== this.#shown[row]);
    this.#shown = rows;
    return changed.length === 0 ? "" : `\x1b[?2026h${changed.join("")}\x1b[?2026l`;
  }
}
