import { endTerminalProcesses, signal, survivors } from "../process/end-processes.js";
import type { ProcessInspector } from "../process/inspector.js";
import type { Log } from "../support/log.js";
import { PANE_PID_VARIABLE } from "../terminals/launcher.js";
import type { LivePane } from "./live-file.js";

const GRACE_MS = 2000;

interface Search {
  inspector: ProcessInspector;
  log: Log;
  /** Tells this server's panes from those of another that have the same id. */
  socketPath: string;
}

/**
 * Ends what remains of panes that cannot be adopted: an agent that ignored the hang-up when its
 * server was killed, or panes of the other engine. A resume would run their conversations twice.
 * @param recorded Such panes, as the last server knew them.
 * @param resumable The ids of those with a conversation, whose processes may not be on record.
 */
export async function endLeftovers(
  search: Search,
  recorded: readonly LivePane[],
  resumable: readonly string[],
): Promise<void> {
  await Promise.all([
    endTerminals(search, resumable),
    ...recorded.flatMap(({ id, pid, state, startTimes }) =>
      [...new Set([pid, state.run?.pid ?? pid])].map((each) =>
        endLeftover(search, id, each, startTimes?.[each]),
      ),
    ),
  ]);
}

async function endTerminals(search: Search, paneIds: readonly string[]): Promise<void> {
  if (paneIds.length === 0) return;
  const { inspector, log } = search;
  const members = await inspector.terminalMembers(PANE_PID_VARIABLE);
  // A server that was started on one of these terminals would end itself.
  const own = members.find(({ pid }) => pid === process.pid)?.leader;
  const leaders = new Set<number>();
  for (const { pid, leader } of members) {
    const paneId = await paneOf(search, pid);
    if (leader === own || leaders.has(leader) || !paneIds.includes(paneId ?? "")) continue;
    log.info(`Ending what is left on the terminal of pane ${paneId}.`);
    leaders.add(leader);
  }
  if (leaders.size > 0) await endTerminalProcesses(inspector, [...leaders], () => undefined);
}

/** The pane of ours that a process was started in. */
async function paneOf({ inspector, socketPath }: Search, pid: number): Promise<string | undefined> {
  const env = await inspector.environment(pid, ["NAGI_PANE_ID", "NAGI_SOCKET_PATH"]);
  return env.NAGI_SOCKET_PATH === socketPath ? env.NAGI_PANE_ID : undefined;
}

async function endLeftover(
  search: Search,
  paneId: string,
  pid: number,
  startTime: string | undefined,
): Promise<void> {
  const { inspector, log } = search;
  // A pid may have gone to another process since. macOS often shows no variables to tell that by.
  const same = startTime !== undefined && (await inspector.source.startTime(pid)) === startTime;
  if (!same && (await paneOf(search, pid)) !== paneId) return;
  // A server started from that pane has its variables too.
  if (pid === process.pid) return;

  log.info(`Ending process ${pid}, which is left over from pane ${paneId}.`);
  for (const name of ["SIGHUP", "SIGKILL"] as const) {
    signal([-pid, pid], name);
    if ((await survivors(inspector, [pid], GRACE_MS)).length === 0) return;
  }
}
