import type { PaneInfo } from "@nagi/protocol/client";
import { gap, joined, type Line, type Style, span, widthOf } from "./text.js";

export type Status = PaneInfo["agent_status"];

// The colours of the tmux engine's borders: themes leave them alone, and they read on dark and light.
export const ACCENT: Style = { color: 74 };
export const KEY: Style = { color: 74, bold: true };
export const MUTED: Style = { color: 245 };
export const FAINT: Style = { color: 242 };
export const BOLD: Style = { bold: true };
export const GOOD: Style = { color: 71 };
export const WARNING: Style = { color: 178 };
export const BAD: Style = { color: 203 };
/** Inverse, so that it stands out without colour too. */
export const ALARM: Style = { color: 203, inverse: true, bold: true };

export const HAS_COLOR: boolean = !process.env.NO_COLOR;

const STATUS: Record<Status, { symbol: string; style: Style }> = {
  blocked: { symbol: "▲", style: ALARM },
  done: { symbol: "✓", style: GOOD },
  working: { symbol: "●", style: WARNING },
  idle: { symbol: "○", style: MUTED },
  unknown: { symbol: "·", style: MUTED },
};

/** A status by symbol and colour, with a cell of space on each side. */
export function badge(status: Status, text: string = status): Line {
  const { symbol, style } = STATUS[status];
  return [span(` ${symbol} ${text} `, style)];
}

/** How many agents are in each of `statuses`. */
export function tally(panes: readonly PaneInfo[], statuses: readonly Status[]): Line {
  const badges = statuses.map((status) => {
    const { length } = panes.filter((pane) => pane.agent_status === status);
    return length > 0 ? badge(status, `${length} ${status}`) : [];
  });
  return joined(badges, gap(1));
}

/** Puts a line on a dark band, on which the terminal's own text colour might not read. */
export function onBand(line: Line, background: number): Line {
  return line.map((part) => ({
    ...part,
    color: part.color ?? 255,
    background: part.inverse ? undefined : background,
  }));
}

/** A row of a list, full width, behind the mark of the selected one. */
export function listRow(line: Line, selected: boolean, width: number): Line {
  if (!selected) return [gap(2), ...line];
  return onBand([span("▌ ", ACCENT), ...line, gap(width - 2 - widthOf(line))], 236);
}

/** A key and what it does. An `optional` one gives way in a narrow terminal. */
export type Hint = readonly [key: string, does: string, optional?: "optional"];

/** The roomiest form of the hints that fits, else the tightest. Optional ones go from the left. */
export function hintLine(hints: readonly Hint[], width: number): Line {
  const from = (first: number): Hint[] =>
    hints.filter(([, , optional], index) => !optional || index >= first);
  const form = (kept: readonly Hint[], space: number): Line =>
    joined(
      kept.map(([key, does]) => [span(key, KEY), span(` ${does}`, MUTED)]),
      gap(space),
    );
  const forms = [form(hints, 3), form(hints, 2), ...hints.map((_, at) => form(from(at + 1), 2))];
  return forms.find((line) => widthOf(line) <= width) ?? form(from(hints.length), 1);
}
