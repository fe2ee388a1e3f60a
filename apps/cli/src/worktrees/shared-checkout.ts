import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { NagiClient, type NagiPaths, type PaneInfo } from "@nagi/protocol/client";

const MAX_NAMED = 3;

/**
 * A warning for a pane that was just started, if its agent shares a checkout with another. It never
 * throws, and runs no git.
 * @param program What the pane runs, for an agent that the server has yet to recognise.
 */
export async function sharedCheckoutWarning(
  { socketPath, configFile }: Pick<NagiPaths, "socketPath" | "configFile">,
  paneId: string,
  program: string | undefined,
): Promise<string | undefined> {
  try {
    const { panes } = await new NagiClient({ socketPath }).request("pane.list", { outside: true });
    const started = panes.find(({ pane_id }) => pane_id === paneId);
    if (started?.cwd === undefined) return undefined;
    const others = panes.filter((pane) => pane !== started);
    const warning = describeSharing(others, started.cwd);
    if (!warning || !(started.agent ?? started.profile ?? (await isAgent(program)))) {
      return undefined;
    }
    const { readSettings } = await import("./settings.js");
    return (await readSettings(configFile)).warn_shared ? warning : undefined;
  } catch {
    // The pane is running, which is what was asked for.
    return undefined;
  }
}

/** Names the agents that work in the same git checkout as `directory`, which holds no link. */
export function describeSharing(panes: readonly PaneInfo[], directory: string): string | undefined {
  const checkout = checkoutOf(directory);
  if (checkout === undefined) return undefined;
  const names = panes
    .filter(
      ({ agent, cwd, foreground_cwd = cwd }) =>
        agent && foreground_cwd && checkoutOf(foreground_cwd) === checkout,
    )
    .map(({ name, agent, pane_id }) => `${name ?? agent} (${pane_id})`);
  if (names.length === 0) return undefined;
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return `${checkout} is also the checkout of ${names.slice(0, MAX_NAMED).join(", ")}${more}. Agents there can overwrite each other's changes.`;
}

function checkoutOf(directory: string): string | undefined {
  if (existsSync(join(directory, ".git"))) return directory;
  return directory === dirname(directory) ? undefined : checkoutOf(dirname(directory));
}

async function isAgent(program: string | undefined): Promise<boolean> {
  if (program === undefined) return false;
  const adapters = await (await import("../registry.js")).loadAdapters(() => undefined);
  return adapters.some(({ process }) => process.executables.includes(basename(program)));
}
