import { Box, Text } from "ink";
import { memo, type ReactNode } from "react";
import type { Size } from "../terminal.js";
import { type Color, clip, gap, type Line, paragraph } from "../text.js";
import { HAS_COLOR, hintLine } from "../theme.js";
import type { Notice, Page } from "./screen.js";

/** Below this, the blank rows around the body are given to the body. */
const ROOMY_ROWS = 20;

function inkColor(color: Color | undefined): string | undefined {
  if (!HAS_COLOR) return undefined;
  return typeof color === "number" ? `ansi256(${color})` : color;
}

const Row = memo(
  ({ line }: { line: Line }): ReactNode => (
    <Box height={1} flexShrink={0}>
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
  ),
  (before, after) => JSON.stringify(before) === JSON.stringify(after),
);

function Rows({ lines, width }: { lines: readonly Line[]; width: number }): ReactNode {
  return lines.map((line, index) => <Row key={index} line={clip(line, width)} />);
}

interface FrameProps {
  page: Page;
  notice: Notice | undefined;
  size: Size;
}

/** Every screen: a header, a body, and the keys on the last row. */
export function Frame({ page, notice, size: { columns, rows } }: FrameProps): ReactNode {
  const space: Line[] = rows >= ROOMY_ROWS ? [[]] : [];
  const top = [page.header, ...space];
  const said = notice ? paragraph(notice.text, columns, notice.style) : [];
  const bottom = [
    ...space,
    ...[...said, ...(page.footer ?? [])].slice(0, Math.max(1, rows - 6)),
    [gap(1), ...hintLine(page.hints, columns - 1)],
  ];
  const height = Math.max(0, rows - top.length - bottom.length);
  return (
    <Box flexDirection="column" width={columns} height={rows}>
      <Rows lines={top} width={columns} />
      <Box flexDirection="column" height={height} flexShrink={0}>
        <Rows lines={page.body(height).slice(0, height)} width={columns} />
      </Box>
      <Rows lines={bottom} width={columns} />
    </Box>
  );
}
