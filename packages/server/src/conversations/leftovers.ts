import { endTerminalProcesses, signal, survivors } from "../process/end-processes.js";
import type { ProcessInspector } from "../process/inspector.js";
import type { Log } from "../support/log.js";
import { PANE_PID_VARIABLE } from "../terminals/launcher.js";
import type { LivePane } from "./live-file.js";

const GRACE_MS = 2000;

/**
 * Ends what remains of panes that cannot be adopted: an agent that ignored the hang-up when its
 * server was killed, or panes of the other engine. A resume would run their conversations twice.
 * @param recorded Such panes, as the last server knew them.
 * @param resumable The ids of those with a conversation, whose processes may not be on record.
 */
export async function endLeftovers(
  { inspector, log, socketPath }: { inspector: ProcessInspector; log: Log; socketPath: string },
  recorded: readonly LivePane[],
  resumable: readonly string[],
): Promise<void> {
  /** The pane of this server's that a process was started in. */
  async function paneOf(pid: number): Promise<string | undefined> {
    const env = await inspector.environment(pid, ["NAGI_PANE_ID", "NAGI_SOCKET_PATH"]);
    return env.NAGI_SOCKET_PATH === socketPath ? env.NAGI_PANE_ID : undefined;
  }

  async function endTerminals(): Promise<void> {
    const members = await inspector.terminalMembers(PANE_PID_VARIABLE);
    // A server that was started on one of these terminals would end itself.
    const own = members.find(({ pid }) => pid === process.pid)?.leader;
    const leaders = new Set<number>();
    for (const { pid, leader } of members) {
      const paneId = await paneOf(pid);
      if (leader === own || leaders.has(leader) || !resumable.includes(paneId ?? "")) continue;
      log.info(`Ending what is left on the terminal of pane ${paneId}.`);
      leaders.add(leader);
    }
    if (leaders.size > 0) await endTerminalProcesses(inspector, [...leaders], () => undefined);
  }

  async function endProcess({ id, startTimes }: LivePane, pid: number): Promise<void> {
    // A pid may have gone to another process since. macOS often shows no variables to tell that by.
    const same = startTimes?.[pid] && (await inspector.source.startTime(pid)) === startTimes[pid];
    // A server started from that pane has its variables too.
    if ((!same && (await paneOf(pid)) !== id) || pid === process.pid) return;
    log.info(`Ending process ${pid}, which is left over from pane ${id}.`);
    for (const name of ["SIGHUP", "SIGKILL"] as const) {
      signal([-pid, pid], name);
      if ((await survivors(inspector, [pid], GRACE_MS)).length === 0) return;
    }
  }

  const pidsOf = ({ pid, state }: LivePane): number[] => [...new Set([pid, state.run?.pid ?? pid])];
  const endings = recorded.flatMap((pane) => pidsOf(pane).map((pid) => endProcess(pane, pid)));
  await Promise.all([...endings, resumable.length > 0 && endTerminals()]);
}
