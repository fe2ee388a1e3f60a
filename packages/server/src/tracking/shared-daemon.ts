import { realpath } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { holdsSession, referenceOf } from "../model/conversation.js";
import type { ReportEvent } from "../model/events.js";
import { isBusy } from "../model/status.js";
import type { Registry } from "../workspaces/registry.js";
import type { Pane } from "./tracked-agent.js";

/** A prompt's hook can run before the prompt shows on the screen. */
const DRAW_MS = 450;
/** How long before its hook a turn may have begun. */
const TURN_MS = 3000;

export function panesRunning(registry: Registry, agent: string): Pane[] {
  return registry.listPanes().filter(({ state }) => state.run?.agent === agent);
}

/**
 * Finds the pane that a shared daemon's report is about, since the daemon's own variables name
 * whichever pane started it. With no single answer there is none: the next prompt reports again.
 */
export async function findDaemonClient(
  registry: Registry,
  report: ReportEvent,
  arrivedAt: number,
): Promise<Pane | undefined> {
  const reference = referenceOf(report);
  if (!reference) return undefined;
  const holder = panesRunning(registry, report.agent).find(
    ({ state }) =>
      holdsSession(state, report.agent, reference) &&
      (state.sessionConfirmed || state.run?.resumed),
  );
  if (holder) return holder;

  await sleep(Math.max(0, arrivedAt + DRAW_MS - performance.now()));
  const { cwd } = report;
  const directory = cwd && (await realpath(cwd).catch(() => cwd));
  const nearby = panesRunning(registry, report.agent).filter(
    (pane) => !pane.state.run?.suspended && (!directory || pane.foregroundCwd === directory),
  );
  const since = arrivedAt - TURN_MS;
  const beganAt = ({ watcher }: Pane): number => watcher?.turnBeganAt ?? -Infinity;
  const begun = nearby.filter((pane) => beganAt(pane) >= since);
  if (begun.length > 0) return begun.length === 1 ? begun[0] : undefined;

  // A slow start can hold a first turn's hook back, while a pane at rest is being typed in.
  const unclaimed = nearby.filter(
    (pane) => isBusy(pane.state.shown.status) && beganAt(pane) > -Infinity,
  );
  // A very short turn can be over before it is seen, and leaves only its output.
  const drawn = nearby.filter(
    ({ watcher, state }) => watcher && watcher.lastOutputAt >= since && !isBusy(state.shown.status),
  );
  const fitting = [...unclaimed, ...drawn];
  return fitting.length === 1 && !unclaimed[0]?.state.sessionConfirmed ? fitting[0] : undefined;
}
