import { NagiClient, resolvePaths } from "@nagi/protocol/client";
import { complain } from "../../output/failure.js";
import { nagiFor } from "../../output/help.js";
import { allSessions } from "../server/sessions.js";

/** Longer than a server waits for a hanging adapter. */
const PATIENCE_MS = 20_000;

async function reload(session: string | undefined, socketPath: string): Promise<void> {
  const named = session ? ` of session ${session}` : "";
  try {
    await new NagiClient({ socketPath, timeoutMs: PATIENCE_MS }).request(
      "server.reload_config",
      {},
    );
    console.log(`The running server${named} has reloaded its adapters.`);
  } catch (error) {
    const { name, code, message } = error as NodeJS.ErrnoException;
    if (code === "no_server" || name === "PathError") return;
    const command = `${nagiFor(session)} server reload-config`;
    complain(`warning: the server${named} keeps its old adapters: ${message}\nRun: ${command}`);
  }
}

/** All sessions share the list of adapters, so each server that runs is told of a change. */
export async function reloadServers(): Promise<void> {
  const sessions = new Map<string, string | undefined>();
  for (const { socketPath, session } of allSessions()) sessions.set(socketPath, session);
  try {
    const { socketPath, session } = resolvePaths();
    sessions.set(socketPath, session);
  } catch {
    // NAGI_SESSION names no session.
  }
  await Promise.all([...sessions].map(([socketPath, session]) => reload(session, socketPath)));
}
