import chalk from "chalk";
import { Box, renderToString, Text } from "ink";
import type { ReactNode } from "react";
import type { Color, Line } from "../text.js";
import { HAS_COLOR } from "../theme.js";

// Chalk's own guess is no colour at all wherever CI is set.
chalk.level = process.env.TERM_PROGRAM === "Apple_Terminal" ? 2 : 3;

function inkColor(color: Color | undefined): string | undefined {
  if (!HAS_COLOR) return undefined;
  return typeof color === "number" ? `ansi256(${color})` : color;
}

function Row({ line }: { line: Line }): ReactNode {
  return (
    <Box height={1}>
      <Text wrap="truncate">
        {line.map(({ text, color, background, dim, width: _, ...style }, index) => (
          <Text
            key={index}
            color={inkColor(color)}
            backgroundColor={inkColor(background)}
            dimColor={dim}
            {...style}
          >
            {text}
          </Text>
        ))}
      </Text>
    </Box>
  );
}

/**
 * Has ink draw only the rows that changed. Mounted on the terminal, it would draw every cell for
 * each tick of a clock, clear the scrollback with each full frame, and draw nothing where CI is set.
 */
export class Painter {
  #shown: string[] = [];

  /** The terminal's content is no longer known. */
  forget(): void {
    this.#shown = [];
  }

  /** What to write to bring the terminal up to date. */
  paint(lines: readonly Line[], columns: number): string {
    const wanted = lines.map((line) => JSON.stringify(line));
    const changed = [...lines.entries()].filter(([row]) => wanted[row] !== this.#shown[row]);
    this.#shown = wanted;
    if (changed.length === 0) return "";
    const drawn = renderToString(
      <Box flexDirection="column">
        {changed.map(([row, line]) => (
          <Row key={row} line={line} />
        ))}
      </Box>,
      { columns },
    ).split("\n");
    const updates = changed.map(([row], at) => `\x1b[${row + 1}H\x1b[0m\x1b[2K${drawn[at] ?? ""}`);
    return `\x1b[?2026h${updates.join("")}\x1b[?2026l`;
  }
}
