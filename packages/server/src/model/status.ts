import type { AgentState } from "@nagi/protocol";
import {
  SETTLE_MS,
  type Shown,
  START_UP_REST_MS,
  type Status,
  type TrackedState,
} from "./tracked-state.js";

/** Who authors a pane's state at the moment, and what they say. */
export interface Authorship {
  author: "integration" | "custom" | "screen" | "none";
  agent?: string;
  state: AgentState;
}

export function authorship(tracked: TrackedState): Authorship {
  const { reporter, run, screen, conversation } = tracked;
  if (reporter && !reporter.known) {
    return { author: "custom", agent: reporter.agent, state: reporter.state };
  }
  // Whatever a stopped process last said or drew no longer holds.
  if (run?.suspended) return { author: "none", agent: run.agent, state: "unknown" };
  if (reporter?.official) {
    return { author: "integration", agent: reporter.agent, state: reporter.state };
  }
  if (reporter) {
    return screen?.state === "blocked" && screen.visible && screen.newerThanReport
      ? { author: "screen", agent: reporter.agent, state: "blocked" }
      : { author: "custom", agent: reporter.agent, state: reporter.state };
  }
  if (tracked.quietUntil !== undefined) return { author: "none", state: "unknown" };
  if (run && screen) return { author: "screen", agent: run.agent, state: screen.state };
  if (run) return { author: "none", agent: run.agent, state: run.resumed ? "idle" : "unknown" };
  if (tracked.resuming) return { author: "none", agent: conversation?.agent, state: "idle" };
  const agent = tracked.confirmed ? conversation?.agent : undefined;
  return { author: "none", agent, state: "unknown" };
}

export function isBusy(status: Status): boolean {
  return status === "working" || status === "blocked";
}

/** What a turn's end looks like, given whether anybody is watching. A start-up dialog is no turn. */
export function finished({ shown, viewed, startingUntil }: TrackedState): Shown {
  return { agent: shown.agent, status: viewed || startingUntil !== undefined ? "idle" : "done" };
}

function followStartUp(draft: TrackedState, now: number): void {
  const { startingUntil: until, reporter, screen, shown } = draft;
  if (until === undefined) return;
  const works = screen?.state === "working" || shown.status === "working";
  if (works || reporter || now >= until) draft.startingUntil = undefined;
  else if (screen?.state === "blocked") draft.startingUntil = Infinity;
  else if (screen?.state === "idle") draft.startingUntil = Math.min(until, now + START_UP_REST_MS);
}

/** Brings `shown` up to date. A turn ends only once idle has lasted. */
export function updateShown(draft: TrackedState, before: TrackedState, now: number): void {
  followStartUp(draft, now);
  const { agent, state } = authorship(draft);
  const { shown } = draft;
  let status: Status = state;
  let settleAt: number | undefined;

  if (state === "idle" && agent === shown.agent) {
    // An agent that is only starting up is unknown too, but nobody reported that.
    const reportedUnknown = shown.status === "unknown" && before.reporter?.state === "unknown";
    if (isBusy(shown.status) || reportedUnknown || draft.settleAt !== undefined) {
      settleAt = draft.settleAt ?? now + SETTLE_MS;
      status = now < settleAt ? shown.status : finished(draft).status;
      if (now >= settleAt) settleAt = undefined;
    } else if (shown.status === "done" && !draft.viewed) {
      status = "done";
    }
  }
  draft.settleAt = settleAt;
  if (state === "working") draft.hasWorked = true;
  if (status !== shown.status || agent !== shown.agent) draft.shown = { agent, status };
}

const BY_URGENCY: readonly Status[] = ["blocked", "done", "working", "idle"];

/** The status of a workspace: the one among its panes that most needs the user. */
export function rollUp(statuses: readonly Status[]): Status {
  return BY_URGENCY.find((status) => statuses.includes(status)) ?? "unknown";
}
