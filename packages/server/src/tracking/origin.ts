import { type Ancestor, MAX_ANCESTORS } from "@nagi/protocol";
import type { Origin } from "../model/events.js";
import type { TrackedState } from "../model/tracked-state.js";
import type { TrackedAgent } from "./tracked-agent.js";

const REMEMBERED_SENDERS = 8;
/** A hook script that is run directly goes by its own file name. */
const SHELL = /^-?(sh|bash|dash|ash|zsh|ksh|mksh|fish|csh|tcsh|nu|busybox|nagi-.*)$/;

/** `outside`: no process of the pane is among them. `detached`: not in the agent's own job. */
export type Lineage = Origin | { kind: "outside" } | { kind: "detached" };

function isShell({ name }: Ancestor): boolean {
  return name !== undefined && SHELL.test(name.slice(name.lastIndexOf("/") + 1));
}

/** Where a report's sender stands in relation to the agent that has the pane. */
export function traceLineage(
  ancestors: readonly Ancestor[],
  panePid: number,
  { run, job }: Pick<TrackedState, "run" | "job">,
): Lineage {
  if (ancestors.length === 0) return { kind: "unknown" };
  const rootPid = (run ?? job)?.pid;
  const rootAt = ancestors.findIndex(({ pid }) => pid === rootPid);
  const root = ancestors[rootAt];
  const recognised = run !== undefined && !run.hidden;
  if (!root) {
    if (!ancestors.some(({ pid }) => pid === panePid)) return { kind: "outside" };
    return { kind: recognised ? "detached" : "unknown" };
  }

  const senderAt = ancestors.findIndex((entry) => entry === root || !isShell(entry));
  const [sender = root, ...above] = ancestors.slice(senderAt, rootAt + 1);
  const own: Lineage = { kind: "root", hookParent: sender.pid };
  if (sender === root || sender.pid === run?.hookParent) return own;

  // A launcher starts its agent directly and in its own job. An agent starts tools through a shell.
  const lastProgram = above.findLastIndex((entry) => !isShell(entry));
  const throughShell = above.some((entry, index) => index < lastProgram && isShell(entry));
  const ownGroup =
    sender.pgid !== undefined && root.pgid !== undefined && sender.pgid !== root.pgid;
  // A wrapper may put anything between itself and the agent.
  if (recognised && !run.wrapped) {
    if (throughShell) return { kind: "nested" };
    if (ownGroup) return { kind: "detached" };
  }
  return above.some(({ pid }) => pid === run?.hookParent) ? { kind: "nested" } : own;
}

const chains = new WeakMap<TrackedAgent, Map<string, readonly Ancestor[]>>();

/**
 * Without `/proc`, a plugin sends only its own pid and its parent's, since running `ps` would slow
 * its agent. The rest of the chain, which tells a nested run, is looked up here once per sender.
 */
export async function wholeChain(
  agent: TrackedAgent,
  sent: readonly Ancestor[],
): Promise<readonly Ancestor[]> {
  const bare = sent.length === 2 && sent.every(({ name, pgid }) => !name && !pgid);
  if (!bare || sent[0]?.pid === agent.state.run?.pid) return sent;
  const known = chains.get(agent)?.get(keyOf(sent));
  if (known) return known;
  const inspector = agent.processWatch?.processes.inspector;
  const found = await inspector?.withAncestors(sent[0]?.pid ?? 0).catch(() => undefined);
  if (!found) return sent;
  const named = found
    .slice(0, MAX_ANCESTORS)
    .map(({ pid, pgid, comm }) => ({ pid, pgid, name: comm }));
  // Pids from a container or another machine fit no parent and child here.
  const chain = keyOf(named) === keyOf(sent) ? named : sent;
  const others = [...(chains.get(agent) ?? [])].slice(1 - REMEMBERED_SENDERS);
  chains.set(agent, new Map([...others, [keyOf(sent), chain]]));
  return chain;
}

function keyOf([sender, parent]: readonly Ancestor[]): string {
  return `${sender?.pid} ${parent?.pid}`;
}
