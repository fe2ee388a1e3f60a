import type { IntegrationAdapter } from "@nagi/core";
import { isShell } from "../conversations/launchers.js";
import { findEntryScript } from "../process/entry-script.js";
import { identifyAgent } from "../process/identify-agent.js";
import type { ForegroundGroup, ProcessInspector } from "../process/inspector.js";
import type { ProcessRow } from "../process/process-table.js";
import type { Processes } from "./senses.js";

const MAX_INNER_TERMINALS = 4;

export interface Foreground extends ForegroundGroup {
  /** The user's shell, which is no job: the terminal's first process, or the shell on an inner terminal. */
  shellPid: number;
}

/**
 * The processes that have a terminal's keyboard. Some programs pass it on to a terminal of their own,
 * which is followed. An agent's terminals are for its tools, and are not.
 */
export async function foregroundOf(
  { inspector, rootPid }: Processes,
  adapters: readonly IntegrationAdapter[],
  agentPid: number | undefined,
): Promise<Foreground | undefined> {
  let shellPid = rootPid;
  let group = await inspector.foreground(shellPid);
  for (let depth = 0; group?.innerPid !== undefined && depth < MAX_INNER_TERMINALS; depth++) {
    const { processes, innerPid } = group;
    if (processes.some(({ pid }) => pid === agentPid)) break;
    if (identifyAgent(processes, adapters)) break;
    const inner = await inspector.foreground(innerPid);
    if (!inner) break;
    const [first] = await inspector.lineage(innerPid, innerPid);
    if (first && isShell(first.argv)) shellPid = innerPid;
    group = inner;
  }
  return group && { ...group, shellPid };
}

/** Whether an agent's process is now a shell with a prompt, as after a wrapper's `exec $SHELL`. */
export async function hasBecomeShell(
  inspector: ProcessInspector,
  adapters: readonly IntegrationAdapter[],
  row: ProcessRow | undefined,
): Promise<boolean> {
  // Nearly every look ends here, and needs no listing.
  if (!row || !isBareShell(row.command?.split(" ") ?? [row.comm])) return false;
  const [own] = await inspector.lineage(row.pid, row.pid);
  return own !== undefined && isBareShell(own.argv) && !identifyAgent([own], adapters);
}

/** With `-c`, a shell may be a step on the way to the agent. */
function isBareShell(argv: readonly string[]): boolean {
  return isShell(argv) && findEntryScript(argv)?.textIndex === undefined;
}
