import { setTimeout as sleep } from "node:timers/promises";
import type { Services } from "../services.js";
import type { LivePane } from "./live-file.js";

const GRACE_MS = 2000;
const POLL_MS = 25;

/**
 * Ends what remains of panes that cannot be adopted: an agent that ignored the hang-up when its
 * server was killed, or panes of the other engine. Resuming beside them would run a session twice.
 */
export async function endLeftovers(services: Services, panes: readonly LivePane[]): Promise<void> {
  await Promise.all(
    panes.flatMap(({ id, pid, state }) =>
      [...new Set([pid, state.run?.pid ?? pid])].map((each) => endLeftover(services, id, each)),
    ),
  );
}

async function endLeftover(services: Services, paneId: string, pid: number): Promise<void> {
  const { inspector, paths, log } = services;
  // A pid may have gone to another process since, which its variables give away.
  const env = await inspector.environment(pid, ["NAGI_PANE_ID", "NAGI_SOCKET_PATH"]);
  if (env.NAGI_PANE_ID !== paneId || env.NAGI_SOCKET_PATH !== paths.socketPath) return;
  // A server started from that pane has its variables too.
  if (pid === process.pid) return;

  log.info(`Ending process ${pid}, which is left over from pane ${paneId}.`);
  for (const signal of ["SIGHUP", "SIGKILL"] as const) {
    signalJob(pid, signal);
    for (let waited = 0; waited < GRACE_MS; waited += POLL_MS) {
      if ((await inspector.state(pid)) === "gone") return;
      await sleep(POLL_MS);
    }
  }
}

function signalJob(pid: number, signal: NodeJS.Signals): void {
  for (const target of [-pid, pid]) {
    try {
      process.kill(target, signal);
    } catch {
      // It leads no group, or has ended by itself.
    }
  }
}
