import type { Ancestor } from "@nagi/protocol";
import type { Origin } from "../model/events.js";
import type { TrackedState } from "../model/tracked-state.js";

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
