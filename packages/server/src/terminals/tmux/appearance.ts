import { NEEDS, type Standing } from "@nagi/protocol";
import type { PaneDecoration, WorkspaceDecoration } from "../engine.js";
import { prefixClash } from "../prefix.js";
import { printable } from "../terminal-text.js";
import { CONTROL_SESSION, type Command, unstyled } from "./syntax.js";

// Colours of the 256 palette, which themes leave alone and which read on dark and light.
const ACCENT = "colour74";
const MUTED = "colour245";
const BAR = "colour235";
const BAR_TEXT = "colour250";

const STATUS: Record<Standing, { symbol: string; colour: string }> = {
  blocked: { symbol: "▲", colour: "colour203" },
  failed: { symbol: "✕", colour: "colour203" },
  exited: { symbol: "✕", colour: "colour203" },
  interrupted: { symbol: "■", colour: "colour178" },
  done: { symbol: "✓", colour: "colour71" },
  working: { symbol: "●", colour: "colour178" },
  idle: { symbol: "○", colour: MUTED },
  unknown: { symbol: "·", colour: MUTED },
};

/** Options that hold finished text. Formats insert them once, so nothing in them is expanded. */
export const BORDER_OPTION = "@nagi-border";
export const TAB_OPTION = "@nagi-tab";
export const PANE_ID_OPTION = "@nagi-id";
export const NUMBER_OPTION = "@nagi-number";
export const TOTALS_OPTIONS = { wide: "@nagi-totals", narrow: "@nagi-totals-narrow" };
/** Set on a view to a prefix that the user's own tmux takes first. */
export const TAKEN_PREFIX_OPTION = "@nagi-taken-prefix";

/** A workspace's number. The server's count rules: a restored window may be out of its place. */
export const NUMBER = `#{?${NUMBER_OPTION},#{${NUMBER_OPTION}},#{window_index}}`;
/** From this width on, every total has its word. */
const WIDE = 100;

/** `1` while a Nagi server is connected. Without one, the states in tmux's options are stale. */
const SERVED = `#{m:*1*,#{S:#{?#{==:#{session_name},${CONTROL_SESSION}},#{?session_attached,1,},}}}`;

/** A key and what it does. The lowest `rank` is the last to go in a narrow terminal. */
export interface Hint {
  keys: string;
  text: string;
  rank: number;
}

export function borderText(pane: PaneDecoration): string {
  const { name, status, statusLabel, checkout, label } = pane;
  const parts = [`#[bold]${shown(name || "shell", 32)}#[nobold]`];
  if (status) {
    const { symbol, colour } = STATUS[status];
    const text = `${symbol} ${shown(statusLabel || status, 40)}`;
    parts.push(
      status === "blocked"
        ? `#[fg=colour16,bg=${colour},bold] ${text} #[default]`
        : `#[fg=${colour}]${text}#[default]`,
    );
  }
  if (checkout) parts.push(`#[fg=${ACCENT}]${shown(checkout, 40)}#[default]`);
  if (label) parts.push(`#[fg=${MUTED}]· ${shown(label, 80)}#[default]`);
  return parts.join(" ");
}

export function tabText({ name, status }: WorkspaceDecoration): string {
  if (!status || status === "unknown") return shown(name, 20);
  const { symbol, colour } = STATUS[status];
  const word = NEEDS.includes(status) ? ` ${status}` : "";
  return `${shown(name, 20)} #[fg=${colour}]${symbol}${word}`;
}

/** How many agents wait for the user, and how many work. */
export function totalsText(statuses: readonly (Standing | undefined)[], wide: boolean): string {
  const totals = [...NEEDS, "working" as const].map((status) => {
    const { length } = statuses.filter((each) => each === status);
    const { symbol, colour } = STATUS[status];
    const word = wide || status === "blocked" ? ` ${status}` : "";
    return length > 0 ? `#[fg=${colour}]${symbol} ${length}${word}${wide ? "  " : " "}` : "";
  });
  return totals.join("");
}

function shown(text: string, limit: number): string {
  const characters = [...printable(text)];
  return unstyled(
    characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : characters.join(""),
  );
}

/** Borders, and two status lines: the workspaces, and the keys. */
export function appearanceCommands(prefix: string, hints: readonly Hint[]): Command[] {
  const known = `#{?${BORDER_OPTION},#{${BORDER_OPTION}},${borderText({})}}`;
  const border = `#{?${SERVED},${known},· state unknown}`;
  const lost = `#[fg=colour16 bg=${STATUS.blocked.colour} bold] Server lost #[default] ${inBranch(`Panes keep running. ${prefix} a starts it.`)}`;
  const taken = `#{?client_prefix,0,#{==:#{${TAKEN_PREFIX_OPTION}},#{prefix}}}`;
  const clash = `#[fg=${STATUS.working.colour} bold] ${inBranch(prefixClash(prefix))}`;
  const options = {
    "pane-border-status": "top",
    "pane-border-style": "fg=colour240",
    "pane-active-border-style": `fg=${ACCENT}`,
    "pane-border-format": `#{?pane_active,,#[fg=${MUTED}]} ${border} #[align=right,fg=${MUTED}] #{${PANE_ID_OPTION}} `,
    status: "2",
    "status-interval": "0",
    "status-style": `bg=${BAR},fg=${BAR_TEXT}`,
    "status-format[0]": `#{?${SERVED},#{E:@nagi-workspaces},${lost}}`,
    "@nagi-workspaces": workspaceLine(),
    "status-format[1]": `#{?${taken},${clash},${hintLine(prefix, hints)}}`,
    "message-style": `bg=${ACCENT},fg=colour16`,
    "mode-style": `bg=${ACCENT},fg=colour16`,
    "popup-border-style": `fg=${ACCENT}`,
    "popup-border-lines": "rounded",
    "set-titles": "on",
    "set-titles-string": "nagi",
  };
  return [
    ...Object.entries(options).map(([name, value]) => ["set", "-g", name, value]),
    // Setting any option redraws, and the client that left may be the server.
    ["set-hook", "-g", "client-detached", "set -g @nagi-redraw 1"],
  ];
}

function workspaceLine(): string {
  const name = `#{?${TAB_OPTION},#{${TAB_OPTION}},shell}#{?window_zoomed_flag, (zoomed),}`;
  const tab = (style: string): string =>
    `#[range=window|#{window_index} ${style}] ${NUMBER} ${name} #[norange list=on default]`;
  const tabs = `#{W:${tab("default")},${tab("list=focus bg=colour239 fg=colour255 bold")}}`;
  const totals = `#{?#{e|>=:#{client_width},${WIDE}},#{${TOTALS_OPTIONS.wide}},#{${TOTALS_OPTIONS.narrow}}}`;
  return [
    `#[align=left,fg=${ACCENT},bold] nagi #[default]`,
    `#[list=on,align=left]#[list=left-marker]‹#[list=right-marker]›#[list=on]${tabs}`,
    `#[nolist,align=right] ${totals}#[fg=${ACCENT},bold]?#[default,fg=${MUTED}] keys `,
  ].join("");
}

/** Has a version for every width, each with one hint fewer. */
function hintLine(prefix: string, hints: readonly Hint[]): string {
  const ranked = [...hints].sort((a, b) => a.rank - b.rank);
  const version = (count: number, gap: string): { width: number; format: string } => {
    const kept = hints.filter((hint) => ranked.indexOf(hint) < count);
    const plain = kept.map(({ keys, text }) => `${gap}${keys} ${text}`).join("");
    const format = kept
      .map(
        ({ keys, text }) =>
          `${gap}#[fg=${ACCENT} bold]${inBranch(keys)}#[default] ${inBranch(text)}`,
      )
      .join("");
    return { width: 1 + prefix.length + plain.length, format };
  };
  const essential = hints.filter(({ rank }) => rank === 0).length;
  const versions = [
    ...ranked.slice(0, essential).map((_, index) => version(index + 1, " ")),
    ...ranked.slice(essential - 1).map((_, index) => version(essential + index, "  ")),
  ];
  const fitting = versions.reduce(
    (narrower, { width, format }) => `#{?#{e|>=:#{client_width},${width}},${format},${narrower}}`,
    "",
  );
  const pressed = `#[bg=${ACCENT} fg=colour16 bold]`;
  return `#{?client_prefix,${pressed},#[fg=colour255 bold]} ${inBranch(prefix)}#[default]${fitting}`;
}

/** Text written into a branch of a conditional format, which strftime reads too. */
function inBranch(text: string): string {
  return printable(text).replaceAll("#", "####").replace(/[,}]/g, "#$&").replaceAll("%", "%%");
}
