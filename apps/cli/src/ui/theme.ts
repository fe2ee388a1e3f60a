import { NEEDS, type Standing } from "@nagi/protocol/client";
import { gap, joined, type Line, type Span, type Style, span, widthOf } from "./text.js";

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

/** Marks an agent whose conversation a restart would not bring back. */
export const NO_RESUME = "⊘";

/** How an agent stands, or that it is `held`, has `left` with no turn under way, or is `stale`. */
export type Look = Standing | "held" | "left" | "stale";

const LOOKS: Record<Look, { mark: string; style: Style }> = {
  blocked: { mark: "▲", style: BAD },
  failed: { mark: "✕", style: BAD },
  exited: { mark: "✕", style: BAD },
  interrupted: { mark: "■", style: WARNING },
  held: { mark: NO_RESUME, style: WARNING },
  left: { mark: "·", style: MUTED },
  stale: { mark: "?", style: MUTED },
  done: { mark: "✓", style: GOOD },
  working: { mark: "●", style: WARNING },
  idle: { mark: "○", style: MUTED },
  unknown: { mark: "·", style: MUTED },
};
const COUNTED: readonly Look[] = [...NEEDS, "held", "working", "idle", "stale"];

export function symbol(standing: Look): Span {
  return span(LOOKS[standing].mark, LOOKS[standing].style);
}

/** A state by symbol and colour, with a cell of space on each side. */
export function badge(standing: Look, text: string = standing): Line {
  const { mark, style } = LOOKS[standing];
  return [span(` ${mark} ${text} `, standing === "blocked" ? ALARM : style)];
}

/** How many agents have each need. Where that does not fit, words go, the least urgent first. */
export function totals(needs: readonly Look[], width: number): Line {
  const counts = COUNTED.map((need) => ({
    need,
    count: needs.filter((each) => each === need).length,
  })).filter(({ count }) => count > 0);
  for (let worded = counts.length; ; worded--) {
    const badges = counts.map(({ need, count }, at) => {
      const word = need !== "blocked" ? need : count === 1 ? "needs you" : "need you";
      return badge(need, at < worded ? `${count} ${word}` : `${count}`);
    });
    const line = joined(badges, gap(worded === counts.length ? 1 : 0));
    if (worded === 0 || widthOf(line) <= width) return line;
  }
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
