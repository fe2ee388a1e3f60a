import type { IBufferCell, IBufferLine, Terminal } from "@xterm/headless";
import type { ReadRequest } from "../engine.js";
import { joinLines, linesWanted } from "../terminal-text.js";

export function readBuffer(terminal: Terminal, request: ReadRequest): string {
  const buffer = terminal.buffer.active;
  const count = linesWanted(request);
  const unwrap = request.source === "recent_unwrapped";
  const first = unwrap ? 0 : Math.max(0, buffer.baseY - (count ?? 0));

  const lines: string[] = [];
  for (let y = first; y < buffer.length; y++) {
    const row = buffer.getLine(y);
    if (!row) continue;
    const text = request.format === "ansi" ? styledText(row) : row.translateToString(true);
    lines.push(unwrap && row.isWrapped ? (lines.pop() ?? "") + text : text);
  }
  return joinLines(lines, count);
}

/** Each row starts and ends in the default style, so it can be shown alone. */
function styledText(row: IBufferLine): string {
  let text = "";
  let style = "";
  let unwritten = 0;
  for (let x = 0; x < row.length; x++) {
    const cell = row.getCell(x);
    if (!cell || cell.getWidth() === 0) continue;
    const next = styleOf(cell);
    if (next === "" && style === "" && cell.getChars() === "") {
      unwritten++;
      continue;
    }
    text += " ".repeat(unwritten);
    unwritten = 0;
    if (next !== style) text += `${style && "\x1b[0m"}${next && `\x1b[${next}m`}`;
    style = next;
    text += cell.getChars() || " ";
  }
  return style ? `${text}\x1b[0m` : text;
}

function styleOf(cell: IBufferCell): string {
  if (cell.isAttributeDefault()) return "";
  return [
    cell.isBold() && "1",
    cell.isDim() && "2",
    cell.isItalic() && "3",
    cell.isUnderline() && "4",
    cell.isInverse() && "7",
    cell.isInvisible() && "8",
    cell.isStrikethrough() && "9",
    !cell.isFgDefault() && colour(30, cell.getFgColor(), cell.isFgRGB()),
    !cell.isBgDefault() && colour(40, cell.getBgColor(), cell.isBgRGB()),
  ]
    .filter(Boolean)
    .join(";");
}

function colour(base: 30 | 40, value: number, isRgb: boolean): string {
  if (isRgb) return `${base + 8};2;${value >> 16};${(value >> 8) & 0xff};${value & 0xff}`;
  if (value < 8) return String(base + value);
  return value < 16 ? String(base + 60 + value - 8) : `${base + 8};5;${value}`;
}
