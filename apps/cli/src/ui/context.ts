import type { NagiClient, NagiPaths } from "@nagi/protocol/client";
import { type Config, parseConfig, readConfig } from "@nagi/server/config";
import { callerEnvironment } from "../commands/options.js";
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

/** A file that went bad while the server ran must not keep the user from their panes. */
export async function uiSettings({ configFile }: NagiPaths): Promise<Config["ui"]> {
  const { config } = await readConfig(configFile).catch(() => parseConfig("", configFile));
  return config.ui;
}
