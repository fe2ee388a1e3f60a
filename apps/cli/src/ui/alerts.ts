import type { Environment } from "@nagi/core";
import { printable } from "../output/printable.js";
import type { Notification } from "./board.js";

const END = "\x1b\\";

/** What makes the terminal that `env` describes ring, and show a notification. */
export function alertSequence(
  { title, body, bell, terminal }: Pick<Notification, "title" | "body" | "bell" | "terminal">,
  env: Environment,
): string {
  const ring = bell ? "\x07" : "";
  if (!terminal) return ring;
  const sequence = notification(printable(title), printable(body), env);
  // The user's own tmux hands on only what is wrapped, and only with `allow-passthrough`.
  return (
    ring + (env.TMUX ? `\x1bPtmux;${sequence.replaceAll("\x1b", "\x1b\x1b")}${END}` : sequence)
  );
}

/** One form only: a terminal that knows two would show both. */
function notification(title: string, body: string, env: Environment): string {
  const { TERM = "", KITTY_WINDOW_ID, VTE_VERSION, KONSOLE_VERSION } = env;
  if (KITTY_WINDOW_ID || TERM === "xterm-kitty") return `\x1b]99;;${title} (${body})${END}`;
  if (VTE_VERSION || KONSOLE_VERSION || /^(foot|rxvt)/.test(TERM)) {
    return `\x1b]777;notify;${title.replaceAll(";", ",")};${body}${END}`;
  }
  // Text that began with `4;` would be a progress report.
  return `\x1b]9;Nagi: ${title} (${body})${END}`;
}
