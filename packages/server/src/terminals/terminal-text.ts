import type { ReadRequest } from "./engine.js";

const DEFAULT_READ_LINES = 80;
export const MAX_READ_LINES = 1000;

export const PASTE_START = "\x1b[200~";
export const PASTE_END = "\x1b[201~";

/** Text that a terminal can only print: one line, with no escapes or direction overrides. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, " ").replace(/[\u202a-\u202e\u2066-\u2069]/g, "");
}

/** Pasted text must not be able to end the paste, or its remainder would count as typed. */
export function pasteable(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: it finds the end of a paste
  return text.replaceAll("\0", "").replace(/(?<!\x1b)\x1b+(?=\[201~)/g, "");
}

/** How many of the last lines a read returns. Undefined for the whole screenful. */
export function linesWanted({ source, lines }: ReadRequest): number | undefined {
  if (source === "visible" || source === "detection") return undefined;
  return Math.min(lines ?? DEFAULT_READ_LINES, MAX_READ_LINES);
}

/** Joins the last `count` lines that come before the blank ones at the end. */
export function joinLines(lines: readonly string[], count = lines.length): string {
  const trimmed = lines.map((line) => line.trimEnd());
  const end = trimmed.findLastIndex((line) => line !== "") + 1;
  return trimmed.slice(Math.max(0, end - count), end).join("\n");
}
