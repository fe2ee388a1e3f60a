import type { Config } from "@nagi/server/config";
import { isRecommended, loadEntries } from "./entries.js";

/** A key of `config.toml` that the settings can change. */
export interface Option {
  key: readonly [table: string, name: string];
  label: string;
  help: string;
  read(config: Config): boolean | string;
  /** What is left to do once it has been switched on. */
  advice?(): Promise<string | undefined>;
}

function option<Table extends "history" | "notifications" | "session" | "ui" | "watch">(
  table: Table,
  name: keyof Config[Table] & string,
  label: string,
  help: string,
): Option {
  return {
    key: [table, name],
    label,
    help,
    read: (config) => config[table][name] as boolean | string,
  };
}

export const NOTIFICATION_OPTIONS: readonly Option[] = [
  option(
    "notifications",
    "on_blocked",
    "When an agent is blocked",
    "Notify when an agent that you are not looking at waits for your answer.",
  ),
  option(
    "notifications",
    "on_done",
    "When an agent is done",
    "Notify when an agent that you are not looking at finishes its turn.",
  ),
  option(
    "notifications",
    "text",
    "Quote the agent",
    "Put its question, answer or error in the notification. Turn it off if others see your screen.",
  ),
  option("notifications", "bell", "Bell", "Ring the bell of the terminal that Nagi is open in."),
  option(
    "notifications",
    "terminal",
    "Terminal notification",
    "Ask that terminal to show a notification, as iTerm2, kitty, WezTerm, Ghostty and foot can.",
  ),
  option(
    "notifications",
    "desktop",
    "Desktop notification",
    "Run notify-send, or osascript on macOS. It works while you are detached.",
  ),
  option(
    "notifications",
    "command",
    "Your own command",
    "A line for sh, run while you are detached too. It gets $NAGI_NOTIFY_TITLE, _BODY, _STATUS, _AGENT, _PANE_ID and more.",
  ),
];

export const WATCH_OUTSIDE: Option = {
  ...option(
    "watch",
    "outside",
    "Watch outside agents",
    "Also list the agents in your own tmux and other terminals. Nagi only looks, and types when you say so.",
  ),
  async advice(): Promise<string | undefined> {
    const names = (await loadEntries()).filter(isRecommended).map(({ title }) => title);
    if (names.length === 0) return undefined;
    return `Press i under Integrations to install what it needs for ${names.join(", ")}.`;
  },
};

export const GENERAL_OPTIONS: readonly Option[] = [
  option(
    "session",
    "resume_agents_on_restore",
    "Resume agents on restore",
    "After a restart, reopen each agent's conversation. When off, its pane gets a shell.",
  ),
  option(
    "ui",
    "prefix",
    "Prefix key",
    "Comes before Nagi's keys in a pane: ctrl+space, ctrl+a, alt+n, f12 or the like.",
  ),
  option(
    "ui",
    "key_bar",
    "Key bar under a pane",
    "Without tmux, keep the bottom row for the keys and for who needs you.",
  ),
  option(
    "history",
    "enabled",
    "Keep a history",
    "Remember ended conversations, so that you can resume them. When off, nothing new is added; nagi history forget --all empties it.",
  ),
  WATCH_OUTSIDE,
];
