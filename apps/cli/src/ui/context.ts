import type { NagiClient, NagiPaths } from "@nagi/protocol/client";
import { callerEnvironment } from "../commands/origin.js";
import type { Board } from "./board.js";
import type { Outbox } from "./outbox.js";
import type { Terminal } from "./terminal.js";

/** What every part of the UI works with. */
export interface Context {
  paths: NagiPaths;
  client: NagiClient;
  board: Board;
  terminal: Terminal;
  outbox: Outbox;
  /** The last two panes that this terminal showed, the latest first. Under tmux, tmux keeps them. */
  trail: string[];
  /** `popup`: over the tmux engine's panes. `pane`: in one of this server's own panes. */
  within: "terminal" | "popup" | "pane";
}

/** The environment for what the UI starts. A popup has the server's, whose login may have ended. */
export function loginOf({ within }: Context): Record<string, string> | undefined {
  return within === "popup" ? undefined : callerEnvironment();
}

/** Whether the UI runs in a popup, of Nagi's tmux or of the user's. Only a pane has `TMUX_PANE`. */
export function isInPopup(context: Pick<Context, "within">): boolean {
  return context.within === "popup" || (isInOwnTmux(context) && !process.env.TMUX_PANE);
}

/** Whether the UI runs in a pane of the user's own tmux. */
export function isInOwnTmux({ within }: Pick<Context, "within">): boolean {
  return within === "terminal" && !!process.env.TMUX;
}
