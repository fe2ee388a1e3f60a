// Reading the config takes more code than the whole dashboard, which therefore loads this on demand.
import type { NagiPaths } from "@nagi/protocol/client";
import {
  type Config,
  describePrefix,
  parseConfig,
  prefixClash,
  readConfig,
} from "@nagi/server/config";
import type { Context } from "./context.js";
import { isPrefixTaken } from "./outer-tmux.js";

/** A file that went bad while the server ran must not keep the user from their panes. */
export async function uiSettings({ configFile }: NagiPaths): Promise<Config["ui"]> {
  const { config } = await readConfig(configFile).catch(() => parseConfig("", configFile));
  return config.ui;
}

export async function prefixLabel(paths: NagiPaths): Promise<string> {
  return describePrefix((await uiSettings(paths)).prefix).label;
}

export async function prefixWarnings(context: Context): Promise<string[]> {
  const prefix = describePrefix((await uiSettings(context.paths)).prefix);
  return (await isPrefixTaken(context, prefix)) ? [prefixClash(prefix.label)] : [];
}
