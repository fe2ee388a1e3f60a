// A tmux session has one current window, so each terminal gets one of its own: its view, which
// is grouped with the panes' session and so has the same windows. While the terminal shows
// the dashboard or the settings, it is in a third session, the view's cover.
import { VIEW_PANE_VARIABLE, VIEW_VARIABLE } from "@nagi/protocol";
import { quote } from "shell-quote";
import type { AttachOptions } from "../engine.js";
import { PANE_ID_OPTION, TAKEN_PREFIX_OPTION } from "./appearance.js";
import { type Command, PANES_SESSION } from "./syntax.js";

const VIEW = "nagi-view-";
const COVER = "-cover";

/** Set on a bare view to Nagi's id of the one pane that it may show. */
export const ONLY_OPTION = "@nagi-only";

export const isView = (session: string): boolean => session.startsWith(VIEW) && !isCover(session);
export const isCover = (session: string): boolean => session.endsWith(COVER);
export const coverOf = (view: string): string => view + COVER;
export const viewName = (pid: string): string => VIEW + pid;

/** The view that a session is, or covers. */
export function viewOf(session: string): string {
  return isCover(session) ? session.slice(0, -COVER.length) : session;
}

/** Makes a view that shows `window`. */
export function viewCommands(view: string, window: string): Command[] {
  return [
    // `new-session` would take a missing session for the name of a new group.
    ["has-session", "-t", `=${PANES_SESSION}`],
    ["new-session", "-d", "-t", `=${PANES_SESSION}`, "-s", view],
    ["select-window", "-t", `=${view}:${window}`],
  ];
}

/** What a user's terminal runs. `tmux` is the program and the flags that reach our tmux server. */
export function attachCommand(
  tmux: readonly string[],
  paneId: string,
  window: string,
  { prefixTaken, bare }: AttachOptions,
): string[] {
  const view = viewName("$$");
  const commands = [
    ...viewCommands(view, window),
    ...(prefixTaken ? [["set", "-F", "-t", `=${view}:`, TAKEN_PREFIX_OPTION, "#{prefix}"]] : []),
    ...(bare ? [["set", "-t", `=${view}:`, "status", "off"]] : []),
    ...(bare ? [["set", "-t", `=${view}:`, ONLY_OPTION, paneId]] : []),
    // Last, since attaching gives the current window the terminal's size.
    ["attach", "-t", `=${view}`],
  ];
  // These words are all ours, and the shell is to put its pid in the view's name.
  const words = commands.map((command) => `"${command.join('" "')}"`).join(" ';' ");
  const script = [
    // Nearly every terminal has true colour, but few say so in a way that tmux hears.
    "case $TERM_PROGRAM$TERM in Apple_Terminal*|linux) c=256 ;; *) c=256,RGB ;; esac",
    `exec "$0" -N -T $c "$@" ${words}`,
  ];
  return ["/bin/sh", "-c", script.join("; "), ...tmux];
}

/**
 * What a key runs to give its terminal to a program until that ends. A popup would not do: tmux
 * never lets one grow. `tmux` is the shell command that reaches our tmux server.
 */
export function coverCommands(argv: readonly string[], tmux: string): Command[] {
  const ask = (format: string): string => `$(${tmux} display -p -t "$TMUX_PANE" '${format}')`;
  const script = [
    "trap : INT QUIT",
    `cover=${ask("#{session_name}")}`,
    `export ${VIEW_VARIABLE}="\${cover%${COVER}}"`,
    `export ${VIEW_PANE_VARIABLE}="$(${tmux} display -p -t "=$${VIEW_VARIABLE}:" '#{${PANE_ID_OPTION}}')"`,
    `"$@" || { printf ${quote(["\\nPress Enter to go back."])}; read -r line; }`,
    `client=${ask("#{session_attached_list}")}`,
    `[ -z "$client" ] || ${tmux} switch-client -c "$client" -t "=$${VIEW_VARIABLE}"`,
  ];
  const where = ["-s", coverOf("#{session_name}"), "-c", "#{pane_current_path}"];
  return [
    ["new-session", ...where, "/bin/sh", "-c", script.join("; "), "nagi", ...argv],
    ["set", "status", "off"],
    ["set", "prefix", "None"],
    ["set", "mouse", "off"],
    ["set", "-w", "pane-border-status", "off"],
    ["set", "-w", "remain-on-exit", "off"],
    ["set", "destroy-unattached", "on"],
  ];
}
