import type { NagiPaths, ServerInfo } from "@nagi/protocol/client";
import { complain } from "../../output/failure.js";
import { ensureServer, replaceServer, stopServer } from "./background.js";

export async function start(paths: NagiPaths): Promise<void> {
  const { info, started } = await ensureServer(paths);
  if (started) announce("Started the Nagi server", info);
  else announce("The Nagi server is already running", { ...info, restored: undefined });
}

export async function restart(paths: NagiPaths): Promise<void> {
  announce("Restarted the Nagi server", (await replaceServer(paths)).info);
}

export async function stop(paths: NagiPaths): Promise<void> {
  const stopped = await stopServer(paths, { keepPanes: false });
  process.stdout.write(stopped ? "Stopped the Nagi server.\n" : "No Nagi server was running.\n");
}

/**
 * For a command that needs a server. Standard output stays that command's own.
 * @returns The line that it printed on the saved conversations, if any.
 */
export async function startOnDemand(paths: NagiPaths): Promise<string> {
  const { info, started } = await ensureServer(paths);
  if (!started) return "";
  const restored = viewRestored(info);
  process.stderr.write(restored);
  showWarnings(info);
  return restored.trim();
}

function announce(what: string, info: ServerInfo): void {
  process.stdout.write(`${what} (pid ${info.pid}, ${info.engine} engine).\n${viewRestored(info)}`);
  showWarnings(info);
}

/** A line on the saved conversations, if there were any. */
export function viewRestored({ restored }: ServerInfo): string {
  const { resumed = 0, interrupted = 0, held = 0 } = restored ?? {};
  if (resumed + held === 0) return "";
  return `Agents: ${resumed} resumed, ${interrupted} interrupted, ${held} held.\n`;
}

function showWarnings({ warnings }: ServerInfo): void {
  for (const warning of warnings) complain(`Warning: ${warning}`);
}
