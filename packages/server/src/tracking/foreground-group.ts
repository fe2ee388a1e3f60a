import { isShell } from "../conversations/launchers.js";
import { identifyAgent } from "../process/identify-agent.js";
import type { ForegroundGroup } from "../process/process-info.js";
import type { Services } from "../services.js";
import type { Pane } from "./tracked-agent.js";

const MAX_INNER_TERMINALS = 4;

export interface PaneForeground extends ForegroundGroup {
  /** The user's shell, which is no job: the pane's first process, or the shell on an inner terminal. */
  shellPid: number;
}

/**
 * The processes that have a pane's keyboard. Some programs pass it on to a terminal of their own,
 * which is followed. An agent's terminals are for its tools, and are not.
 */
export async function foregroundOf(
  { inspector, catalog }: Services,
  pane: Pane,
): Promise<PaneForeground | undefined> {
  const { run } = pane.state;
  let shellPid = pane.pid;
  let group = await inspector.foreground(shellPid);
  for (let depth = 0; group?.innerPid !== undefined && depth < MAX_INNER_TERMINALS; depth++) {
    const { processes, innerPid } = group;
    if (processes.some(({ pid }) => pid === run?.pid)) break;
    if (identifyAgent(processes, catalog.adapters)) break;
    const inner = await inspector.foreground(innerPid);
    if (!inner) break;
    const [first] = await inspector.lineage(innerPid, innerPid);
    if (first && isShell(first.argv)) shellPid = innerPid;
    group = inner;
  }
  return group && { ...group, shellPid };
}
