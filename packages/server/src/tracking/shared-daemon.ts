import { realpath } from "node:fs/promises";
import { holdsConversation, referenceOf } from "../model/conversation.js";
import type { ReportEvent } from "../model/events.js";
import { isBusy } from "../model/status.js";
import { sleep } from "../support/clock.js";
import type { TrackedAgent } from "./tracked-agent.js";
import type { Tracker } from "./tracker.js";

/** A prompt's hook can run before the prompt shows on the screen. */
const DRAW_MS = 450;
/** How long before its hook a turn may have begun. */
const TURN_MS = 3000;

/**
 * Finds the agent that a shared daemon's report is about, since the daemon's own variables name
 * whichever pane started it. With no single answer there is none: the next prompt reports again.
 */
export async function findDaemonClient(
  tracker: Tracker,
  report: ReportEvent,
  arrivedAt: number,
): Promise<TrackedAgent | undefined> {
  const reference = referenceOf(report);
  if (!reference) return undefined;
  const holder = tracker
    .running(report.agent)
    .find(
      ({ state }) =>
        holdsConversation(state, report.agent, reference) &&
        (state.confirmed || state.run?.resumed),
    );
  if (holder) return holder;

  await sleep(tracker.clock, arrivedAt + DRAW_MS - tracker.clock.now());
  const { cwd } = report;
  const directory = cwd && (await realpath(cwd).catch(() => cwd));
  const nearby = tracker
    .running(report.agent)
    .filter(
      ({ state }) =>
        !state.run?.suspended && (!directory || state.facts.foregroundCwd === directory),
    );
  const since = arrivedAt - TURN_MS;
  const beganAt = ({ screenWatch }: TrackedAgent): number => screenWatch?.turnBeganAt ?? -Infinity;
  const begun = nearby.filter((agent) => beganAt(agent) >= since);
  if (begun.length > 0) return begun.length === 1 ? begun[0] : undefined;

  // A slow start can hold a first turn's hook back, while an agent at rest is being typed at.
  const unclaimed = nearby.filter(
    (agent) => isBusy(agent.state.shown.status) && beganAt(agent) > -Infinity,
  );
  // A very short turn can be over before it is seen, and leaves only its output.
  const drawn = nearby.filter(
    ({ processWatch, state }) =>
      processWatch && processWatch.last.output >= since && !isBusy(state.shown.status),
  );
  const fitting = [...unclaimed, ...drawn];
  return fitting.length === 1 && !unclaimed[0]?.state.confirmed ? fitting[0] : undefined;
}
