import { needOf } from "@nagi/protocol/client";
import { prefixClash } from "@nagi/server/config";
import type { Board } from "../board.js";
import { styled } from "../draw/painter.js";
import { hostOf, nameOf, stateOf } from "../pane-facts.js";
import { clip, fit, gap, type Line, span, spread, widthOf } from "../text.js";
import { BOLD, type Hint, hintLine, KEY, MUTED, onBand, totals, WARNING } from "../theme.js";

const HINTS: readonly Hint[] = [
  ["a", "dashboard"],
  ["s", "settings", "optional"],
  ["n", "next"],
  ["d", "detach"],
];
/** Enough for the totals at their tersest. */
const LEAST_NEWS = 16;

export interface BarState {
  prefix: string;
  armed: boolean;
  flash: string | undefined;
  /** The user's own tmux has the same prefix. */
  taken?: boolean;
}

/** The row below a pane: who is in it, the totals, and the keys. */
export function keyBar(board: Board, paneId: string, state: BarState, width: number): Line {
  if (state.flash) return wholeRow([span(` ${state.flash}`)], width);
  const pane = board.pane(paneId);
  const prefix = span(` ${state.prefix} `, state.armed ? { ...KEY, inverse: true } : BOLD);
  const hints = HINTS.filter(([key]) => key !== "n" || !hostOf(paneId));
  const keys =
    state.taken && !state.armed
      ? [span(` ${prefixClash(state.prefix)} `, WARNING)]
      : [prefix, gap(1), ...hintLine(hints, width - prefix.width - LEAST_NEWS - 2), gap(1)];
  const room = width - widthOf(keys);
  const label = pane && board.workspaceOf(pane)?.label;
  const workspace = span(pane?.host ? "" : ` ${label ?? ""} ›`, MUTED);
  const name = span(` ${pane?.host ? `${pane.host}/` : ""}${pane ? nameOf(pane) : ""}`, BOLD);
  const own = [name, gap(1), ...(pane ? stateOf(pane) : [])];
  const forms: Line[] = pane ? [[workspace, ...own], own, [name]] : [];
  const everyone = [...board.panes, ...board.hosts.flatMap(({ agents }) => agents)];
  const needs = everyone.map(needOf).filter((need) => need !== "idle");
  const news = totals(needs, room - widthOf(own) - 1);
  const fitting = forms.find((form) => widthOf(form) + widthOf(news) < room) ?? [];
  const left = spread(fitting, clip(news, room), room);
  return wholeRow([...left, ...keys], width);
}

function wholeRow(line: Line, width: number): Line {
  return onBand(fit(line, width), 235);
}

/** Draws a line on a row of the terminal, and leaves the cursor and its style as they were. */
export function drawRow(line: Line, row: number): string {
  // Restoring the cursor also restores the origin mode and the character set.
  return `\x1b7\x1b[?6l\x1b(B\x1b[${row};1H${styled(line)}\x1b8`;
}
