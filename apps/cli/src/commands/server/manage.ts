import type { NagiPaths, ServerInfo } from "@nagi/protocol/client";
import { complain } from "../../output/failure.js";
import { ensureServer, replaceServer, stopServer } from "./background.js";

export async function start(paths: NagiPaths): Promise<void> {
  const { info, started } = await ensureServer(paths);
  announce(started ? "Started the Nagi server" : "The Nagi server is already running", info);
}

export async function restart(paths: NagiPaths): Promise<void> {
  announce("Restarted the Nagi server", (await replaceServer(paths)).info);
}

export async function stop(paths: NagiPaths): Promise<void> {
  const stopped = await stopServer(paths, { keepPanes: false });
  process.stdout.write(stopped ? "Stopped the Nagi server.\n" : "No Nagi server was running.\n");
}

/** For a command that needs a server. Standard output stays that command's own. */
export async function startOnDemand(paths: NagiPaths): Promise<void> {
  const { info, started } = await ensureServer(paths);
  if (started) showWarnings(info);
}

function announce(what: string, info: ServerInfo): void {
  process.stdout.write(`${what} (pid ${info.pid}, ${info.engine} engine).\n`);
  showWarnings(info);
}

function showWarnings({ warnings }: ServerInfo): void {
  for (const warning of warnings) complain(`Warning: ${warning}`);
}
