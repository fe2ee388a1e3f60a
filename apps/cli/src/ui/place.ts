import type { NagiClient, NagiPaths } from "@nagi/protocol/client";
import { type Config, parseConfig, readConfig } from "@nagi/server/config";
import type { Board } from "./board.js";
import type { Terminal } from "./terminal.js";

export interface DashboardPlace {
  to: "dashboard";
  /** The pane to select. Default: the focused one. */
  select?: string;
  /** The pane that the user came from, to which Esc returns. */
  from?: string;
  /** List the keys, and then return to `from`. */
  help?: boolean;
  notice?: string;
  /** The selected pane was on screen when it was lost, and goes back there once it can. */
  reopen?: boolean;
}

/** Where the user goes next. */
export type Place =
  | DashboardPlace
  | { to: "pane"; paneId: string }
  | { to: "settings" | "welcome"; back: Place }
  | { to: "exit"; message?: string };

/** What every screen works with. */
export interface Context {
  paths: NagiPaths;
  client: NagiClient;
  board: Board;
  terminal: Terminal;
  /** `popup`: over the tmux engine's panes. `pane`: in one of this server's own panes. */
  within: "terminal" | "popup" | "pane";
}

/** A file that went bad while the server ran must not keep the user from their panes. */
export async function uiSettings({ configFile }: NagiPaths): Promise<Config["ui"]> {
  const { config } = await readConfig(configFile).catch(() => parseConfig("", configFile));
  return config.ui;
}
