import { type AgentChange, changesBetween } from "./changes.js";
import { forgetConversation, remember } from "./conversation.js";
import type { AgentEvent } from "./events.js";
import { applyMetadata, expireMetadata, nextExpiry } from "./metadata.js";
import { applyClear, applyReport, IGNORED } from "./reports.js";
import { changeForeground, changeLaunch, endRun } from "./runs.js";
import { finished, isBusy, updateShown } from "./status.js";
import type { Reporter, Shown, TrackedState } from "./tracked-state.js";
import { FORGET_MS, INITIAL_STATE } from "./tracked-state.js";
import { applyTurn, followTurn, keepReported } from "./turn.js";

const REMEMBERED_IGNORED = 20;
/** Time services correct less than this by slowing the clock. */
const CLOCK_STEP_MS = 250;

/** The socket method that each kind of report comes by. */
const REPORT_METHODS = {
  state: "pane.report_agent",
  conversation: "pane.report_agent_session",
  release: "pane.release_agent",
  clear: "pane.clear_agent_authority",
  metadata: "pane.report_metadata",
} as const;

export interface Step {
  state: TrackedState;
  /** Why a report was ignored. */
  ignored?: string;
  changes: AgentChange[];
}

/**
 * The model: the next state of a tracked agent, given one event and the time on both clocks.
 * @throws ApiError for metadata that is not valid.
 */
export function advance(before: TrackedState, event: AgentEvent, now: number, wall: number): Step {
  if (event.type === "recall") return { state: recall(before, wall, event.known), changes: [] };
  const draft = { ...before };
  // An agent passes through idle on its way out, so one event may give several statuses.
  const steps: Shown[] = [];
  const announce = (shown: Shown): void => {
    const last = steps.at(-1) ?? before.shown;
    if (shown.status !== last.status || shown.agent !== last.agent) steps.push(shown);
    draft.shown = shown;
  };
  let ignored: string | undefined;

  followClock(draft, wall - now);
  // Facts can come in after a stop, when what would be resumed must stay as it is.
  if (event.type !== "facts") expire(draft, now);
  switch (event.type) {
    case "state":
    case "conversation":
      ignored = applyReport(draft, event, now);
      break;
    case "release":
      ignored = applyReport(draft, event, now);
      // No further step can follow, so an idle that was settling is final.
      if (!ignored && draft.settleAt !== undefined) announce(finished(draft));
      if (!ignored) draft.settleAt = undefined;
      break;
    case "clear":
      ignored = applyClear(draft, event);
      break;
    case "metadata": {
      const metadata = applyMetadata(draft.metadata, event, now);
      if (metadata) draft.metadata = metadata;
      else ignored = IGNORED.stale;
      break;
    }
    case "stray":
      ignored = IGNORED.stray;
      break;
    case "facts":
      draft.facts = { ...draft.facts, ...event.facts };
      break;
    case "foreground":
      changeForeground(draft, event.job, now);
      break;
    case "launch":
      changeLaunch(draft, event.launch);
      break;
    case "renamed":
      draft.run &&= { ...draft.run, launch: event.launch };
      draft.conversation = event.conversation;
      break;
    case "exit":
      if (
        endRun(draft, now) &&
        draft.reporter?.known !== false &&
        draft.shown.agent !== undefined
      ) {
        if (isBusy(draft.shown.status)) announce(finished(draft));
        announce({ agent: draft.shown.agent, status: "idle" });
      }
      break;
    case "screen": {
      const changed = draft.screen?.state !== event.state;
      const newerThanReport = changed || (draft.screen?.newerThanReport ?? false);
      if (draft.run) draft.screen = { state: event.state, visible: event.visible, newerThanReport };
      draft.dialog = event.dialog;
      break;
    }
    case "dialog":
      draft.dialog = event.dialog;
      break;
    case "answered":
      draft.answerCount++;
      break;
    case "typed":
      // At rest this is a prompt, so the next dialog is that turn's.
      if (draft.screen?.state === "idle") draft.startingUntil = undefined;
      break;
    case "missed-turn":
      draft.hasWorked = true;
      announce({ ...draft.shown, status: "working" });
      break;
    case "turn":
      applyTurn(draft, event.turn);
      break;
    case "topic":
      draft.topic = event.topic;
      break;
    case "viewed":
      if (event.viewed && !draft.viewed) draft.unread = false;
      draft.viewed = event.viewed;
      break;
    case "mark":
      draft.unread = event.unread;
      if (event.unread) break;
      if (draft.shown.status === "done" || (event.ended && draft.settleAt !== undefined)) {
        draft.settleAt = undefined;
        announce({ ...draft.shown, status: "idle" });
      }
      break;
    case "restore":
      draft.conversation = event.conversation;
      draft.resuming = event.resuming;
      draft.unread = event.unread ?? false;
      draft.pastConversations = remember(draft.pastConversations, event.conversation);
      break;
    case "resume-ended":
      if (event.failed) draft.forgetAt = undefined;
      else if (draft.resuming) draft.forgetAt = now + FORGET_MS;
      draft.resuming = false;
      break;
    case "dismiss-reporter":
      draft.reporter = undefined;
      break;
  }
  updateShown(draft, before, now);
  announce(draft.shown);
  if (steps.length > 0) draft.statusSince = wall;
  followTurn(draft, before, steps);
  // These come last, since the event may also have begun a turn or changed the conversation.
  if (event.type === "state" && !ignored) keepReported(draft, event);
  if (event.type === "restore")
    draft.turn = event.interrupted ? { outcome: "interrupted" } : undefined;
  const report = event.type === "stray" ? event.report : event;
  if (ignored) noteIgnored(draft, report as Refusable, ignored, wall);
  return { state: draft, ignored, changes: changesBetween(before, draft, steps) };
}

/** When the state next changes by itself, and so needs a `tick`. */
export function nextDeadline(state: TrackedState): number | undefined {
  const { settleAt = Infinity, forgetAt = Infinity, quietUntil = Infinity, metadata } = state;
  const first = Math.min(settleAt, forgetAt, quietUntil, nextExpiry(metadata));
  return first === Infinity ? undefined : first;
}

function expire(draft: TrackedState, now: number): void {
  if (draft.forgetAt !== undefined && now >= draft.forgetAt) forgetConversation(draft);
  if (draft.quietUntil !== undefined && now >= draft.quietUntil) draft.quietUntil = undefined;
  draft.metadata = expireMetadata(draft.metadata, now);
}

/** Most sources number their reports by the wall clock, and would seem late once it is set back. */
function followClock(draft: TrackedState, offset: number): void {
  const setBackBy = Math.round((draft.clockOffset ?? offset) - offset);
  draft.clockOffset = offset;
  if (setBackBy < CLOCK_STEP_MS) return;
  draft.sources = new Map([...draft.sources].map(([name, { ended }]) => [name, { ended }]));
  draft.metadata = { ...draft.metadata, sequences: new Map() };
  draft.statusSince -= setBackBy;
}

function recall(before: TrackedState, wall: number, known?: Partial<TrackedState>): TrackedState {
  const { conversation, facts, ignored, clockOffset } = before;
  const pastConversations = conversation ? remember([], conversation) : [];
  const kept = { conversation, pastConversations, facts, ignored, clockOffset };
  const statusSince = Math.min(known?.statusSince ?? wall, wall);
  const unread = known?.shown?.status === "done";
  return { ...INITIAL_STATE, ...kept, unread, ...known, statusSince };
}

type Refusable = Partial<Pick<Reporter, "source" | "agent" | "state">> & {
  type: keyof typeof REPORT_METHODS;
};

function noteIgnored(draft: TrackedState, report: Refusable, reason: string, at_ms: number): void {
  const { type, source = "", agent, state } = report;
  const note = { at_ms, method: REPORT_METHODS[type], source, agent, state, reason };
  draft.ignored = [...draft.ignored.slice(1 - REMEMBERED_IGNORED), note];
}
