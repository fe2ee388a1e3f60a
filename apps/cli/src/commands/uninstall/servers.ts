import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ApiError, NagiClient, type NagiPaths, resolvePaths } from "@nagi/protocol/client";
import { sessionProcesses } from "@nagi/server";
import { CliError, messageOf } from "../../output/failure.js";
import { stopServer } from "../server/background.js";
import { allSessions } from "../server/sessions.js";

export interface Session {
  paths: NagiPaths;
  /** `crashed`: its server has gone, and its panes still run. */
  state: "running" | "hung" | "crashed" | "stopped";
  /** Known only from a server that answers. */
  panes?: number;
  agents?: { pane_id: string; name: string; status: string }[];
}

/** Only sessions with files in this home count: `NAGI_SOCKET_PATH` may lead to another's server. */
export function findSessions(): Promise<Session[]> {
  return Promise.all(allSessions().map(async (paths) => examine(await withOwnSocket(paths))));
}

/** A server that was given another socket names it in its session's folder. */
async function withOwnSocket(paths: NagiPaths): Promise<NagiPaths> {
  const named = await readFile(join(paths.sessionDir, "session.owner"), "utf8").catch(() => "");
  return { ...paths, socketPath: named || paths.socketPath };
}

async function examine(paths: NagiPaths): Promise<Session> {
  try {
    const { panes } = await new NagiClient({ socketPath: paths.socketPath }).request(
      "pane.list",
      {},
    );
    const agents = panes.flatMap(({ pane_id, name, agent, agent_status: status }) =>
      agent ? [{ pane_id, name: name ?? agent, status }] : [],
    );
    return { paths, state: "running", panes: panes.length, agents };
  } catch (error) {
    if (isAbsent(error)) {
      return { paths, state: (await sessionProcesses(paths).hasPanes()) ? "crashed" : "stopped" };
    }
    return { paths, state: error instanceof ApiError ? "running" : "hung" };
  }
}

/** No server can have listened on a path that is too long. */
function isAbsent(error: unknown): boolean {
  const { name, code } = error as NodeJS.ErrnoException;
  return code === "no_server" || name === "PathError";
}

/** The sessions' sockets, and that of `NAGI_SOCKET_PATH` unless somebody else's server is on it. */
export async function socketsOf(sessions: readonly Session[]): Promise<string[]> {
  const sockets = sessions.map(({ paths }) => paths.socketPath);
  const { socketPath } = resolvePaths({ env: { ...process.env, NAGI_SESSION: undefined } });
  if (sockets.includes(socketPath)) return sockets;
  const unused = await new NagiClient({ socketPath })
    .request("ping", {})
    .then(() => false, isAbsent);
  return unused ? [...sockets, socketPath] : sockets;
}

/** The command would end with its pane, half way and with nobody to read what it says. */
export async function refuseInPane(sessions: readonly Session[]): Promise<void> {
  for (const { paths, state } of sessions) {
    if (state !== "stopped" && (await sessionProcesses(paths).holdsCaller())) {
      throw new CliError(
        "nagi uninstall closes every pane, this one too. Detach or open another terminal, and run it there. Nothing was changed.",
      );
    }
  }
}

/** Ends a session's server and panes, whatever state they are in by now. */
export async function endSession({ paths }: Session): Promise<void> {
  const processes = sessionProcesses(paths);
  try {
    await stopServer(paths, { keepPanes: false });
  } catch (error) {
    if (!isAbsent(error) && !(await processes.killServer())) {
      throw new CliError(
        `${messageOf(error)} Kill it yourself: the latest "listening" line of ${paths.logFile} has its pid.`,
      );
    }
  }
  await processes.endPanes();
  if (await processes.hasPanes()) throw new CliError("Its panes are still running.");
}
