import type { Size } from "../terminal.js";
import { clip, gap, type Line, paragraph } from "../text.js";
import { hintLine } from "../theme.js";
import type { Notice, Page } from "./scene.js";

/** Below this, the blank rows around the body are given to the body. */
const ROOMY_ROWS = 20;
/** The rows that a long message leaves to the rest of the scene. */
const KEPT_ROWS = 6;

/** The row on which a scene's body begins. */
export function bodyTop({ rows }: Size): number {
  return rows >= ROOMY_ROWS ? 2 : 1;
}

/** Every row of a scene: a header, a body, and the keys on the last one. */
export function frame(page: Page, notice: Notice | undefined, { columns, rows }: Size): Line[] {
  const space: Line[] = rows >= ROOMY_ROWS ? [[]] : [];
  const top = [page.header, ...space];
  const said = notice ? paragraph(notice.text, columns, notice.style) : [];
  const bottom = [
    ...space,
    ...[...said, ...(page.footer ?? [])].slice(0, Math.max(1, rows - KEPT_ROWS)),
    [gap(1), ...hintLine(page.hints, columns - 1)],
  ];
  const height = Math.max(0, rows - top.length - bottom.length);
  const body = page.body(height);
  return [...top, ...Array.from({ length: height }, (_, row) => body[row] ?? []), ...bottom]
    .slice(-rows)
    .map((line) => clip(line, columns));
}
