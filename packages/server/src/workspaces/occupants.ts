import { setTimeout as delay } from "node:timers/promises";
import { isShell } from "../conversations/launchers.js";
import { hasConversationOpen, holdsConversation } from "../model/conversation.js";
import type { Conversation } from "../model/tracked-state.js";
import type { ProcessInspector } from "../process/inspector.js";
import type { Pane } from "./pane.js";

// What runs in a pane decides whether its terminal may be replaced.

/** Just after an agent's exit, its helpers are still leaving and the shell is reading its start-up files. */
const SETTLE_TRIES = 10;
const SETTLE_GAP_MS = 100;

/** Whether an agent in the pane has this conversation open, or is about to. */
export function runsConversation({ agent: { state } }: Pane, conversation: Conversation): boolean {
  const { agent, id, path } = conversation;
  const { run, parked, confirmed, facts } = state;
  if (hasConversationOpen(state) && holdsConversation(state, agent, conversation)) return true;
  if (parked && holdsConversation({ ...state, ...parked }, agent, conversation)) return true;
  // One that the user resumed by hand may not name its conversation until the first prompt.
  const isUnnamed = run?.agent === agent && !confirmed && facts.sighted?.pid === run.pid;
  const args = isUnnamed ? (facts.sighted?.seen?.args ?? []) : [];
  return args.some((arg) => [id, path].includes(arg.replace(/^--[\w-]+=/, "")));
}

/**
 * Whether the pane has nothing but a waiting shell, and keeps no other conversation.
 * @param callerPid A command of that shell that does not count.
 */
export async function isFree(
  inspector: ProcessInspector,
  { agent }: Pane,
  conversation: Conversation,
  callerPid?: number,
): Promise<boolean> {
  for (let tries = 1; ; tries++) {
    await agent.refresh();
    const { state, rootPid } = agent;
    const justLeft = state.forgetAt !== undefined;
    const keepsAnother =
      state.conversation && !holdsConversation(state, conversation.agent, conversation);
    if (state.run || hasConversationOpen(state) || (keepsAnother && !justLeft)) return false;
    const [[root], pids] = await Promise.all([
      inspector.lineage(rootPid, rootPid),
      inspector.terminalProcesses([rootPid]),
    ]);
    const shell = agent.processWatch?.processes.defaultEnv().SHELL;
    const isAlone = pids.every((pid) => pid === rootPid || pid === callerPid);
    if (root && isShell(root.argv, shell) && isAlone) return true;
    if (!justLeft || tries === SETTLE_TRIES) return false;
    await delay(SETTLE_GAP_MS);
  }
}

/** Whether all on the pane's terminal is the agent's own, or stands between it and the shell. */
export async function hasOnlyAgent(
  inspector: ProcessInspector,
  { agent }: Pane,
  pid: number,
): Promise<boolean> {
  const [pids, chain] = await Promise.all([
    inspector.terminalProcesses([agent.rootPid]),
    inspector.withAncestors(pid),
  ]);
  const others = pids.filter((other) => !chain.some((row) => row.pid === other));
  const chains = await Promise.all(others.map((other) => inspector.withAncestors(other)));
  const belongs = chains.map(
    (rows) => !rows[0] || rows[0].pgid === chain[0]?.pgid || rows.some((row) => row.pid === pid),
  );
  return pids.includes(pid) && belongs.every(Boolean);
}
