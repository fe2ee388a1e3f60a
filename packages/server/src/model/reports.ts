import {
  confirmConversation,
  conversationKey,
  forgetConversation,
  holdsConversation,
  maySwitchConversation,
  referenceOf,
  remember,
  withRecordedId,
} from "./conversation.js";
import type { ClearEvent, ReportEvent, StateEvent } from "./events.js";
import { startRun } from "./runs.js";
import { officialSource, QUIET_MS, recordSource, type TrackedState } from "./tracked-state.js";

/** Why a report changed nothing, or less than it asked for. */
export const IGNORED = {
  stale: "its seq is not above the last one from this source",
  unsequenced: "it has no seq, but earlier reports from this source had one",
  nested: "it comes from a nested run, not from the pane's own agent",
  otherAgent: "another agent is running in this pane",
  released: "the agent has released this pane",
  exited: "the agent has exited",
  otherConversation: "it belongs to another session than the pane's",
  badConversation: "it has no usable session id or path",
  screenAuthority: "this agent's state is read from the screen",
  officialReporter: "an official integration is reporting this pane's state",
  customConversation: "only an official integration can set a session",
  stray: "it comes from a shared daemon, and no single pane fits it",
  unwatched: "it comes from no agent that this server watches",
  notReporter: "this source is not the pane's reporter",
} as const;

type Reason = (typeof IGNORED)[keyof typeof IGNORED];

/** Applies a report to a draft. @returns The reason, if it was ignored. */
export function applyReport(
  draft: TrackedState,
  report: ReportEvent,
  now: number,
): Reason | undefined {
  const official = report.known !== undefined && report.source === officialSource(report.agent);
  return official ? applyOfficial(draft, report, now) : applyCustom(draft, report);
}

export function applyClear(draft: TrackedState, { source, seq }: ClearEvent): Reason | undefined {
  const owners = [
    draft.reporter?.source,
    draft.conversation && officialSource(draft.conversation.agent),
  ];
  if (source !== undefined) {
    const disorder = checkOrder(draft, source, seq);
    if (disorder) return disorder;
    recordSource(draft, source, { seq });
    if (!owners.includes(source)) return IGNORED.notReporter;
  }
  const { reporter } = draft;
  if (source === undefined || source === owners[1]) forgetConversation(draft);
  if (reporter && (source === undefined || source === reporter.source)) {
    if (reporter.official) recordSource(draft, reporter.source, { ended: "released" });
    draft.reporter = undefined;
  }
  return undefined;
}

function checkOrder(state: TrackedState, source: string, seq?: bigint): Reason | undefined {
  const last = state.sources.get(source)?.seq;
  if (last === undefined) return undefined;
  if (seq === undefined) return IGNORED.unsequenced;
  return seq <= last ? IGNORED.stale : undefined;
}

function takeState(draft: TrackedState, report: StateEvent, official: boolean): void {
  const { source, agent, state, message } = report;
  draft.reporter = { source, agent, official, known: report.known !== undefined, state, message };
  draft.screen = official ? undefined : draft.screen && { ...draft.screen, newerThanReport: false };
}

function applyCustom(draft: TrackedState, report: ReportEvent): Reason | undefined {
  const disorder = checkOrder(draft, report.source, report.seq);
  if (disorder) return disorder;
  recordSource(draft, report.source, { seq: report.seq });
  const { reporter, run } = draft;

  if (report.type === "conversation") return IGNORED.customConversation;
  if (report.type === "release") {
    if (reporter?.source !== report.source || reporter.agent !== report.agent) {
      return IGNORED.notReporter;
    }
    draft.reporter = undefined;
    return undefined;
  }
  if (reporter?.official) return IGNORED.officialReporter;
  if (report.known && run && run.agent !== report.agent) return IGNORED.otherAgent;
  takeState(draft, report, false);
  return undefined;
}

function applyOfficial(draft: TrackedState, sent: ReportEvent, now: number): Reason | undefined {
  const report = withRecordedId(sent, draft.conversation);
  const stranger = checkSender(draft, report);
  if (stranger) return stranger;

  // A report from a job that was not recognised shows that job to be the agent: a new process.
  const newJob = draft.run || report.type === "release" ? undefined : draft.job;
  const restarted = newJob && draft.sources.get(report.source)?.ended;
  const untimely = restarted ? undefined : checkTiming(draft, report);
  if (untimely) return untimely;

  const reference = referenceOf(report);
  const foreign = reference && !holdsConversation(draft, report.agent, reference);
  if (report.type === "release") {
    return foreign && draft.confirmed ? IGNORED.otherConversation : release(draft, report, now);
  }
  if (report.type === "conversation" && !reference) return IGNORED.badConversation;
  const refused = foreign && !maySwitchConversation(draft, report);
  // A state report with only a new id is a subagent's, whose prompts do block the pane.
  if (refused && (report.type === "conversation" || reference.path !== undefined)) {
    return IGNORED.otherConversation;
  }

  if (newJob)
    startRun(draft, {
      ...newJob,
      agent: report.agent,
      since: now,
      hidden: true,
      conversationBefore: draft.conversation,
    });
  if (reference && !refused) confirmConversation(draft, report, reference);
  recordSource(draft, report.source, { seq: report.seq, ended: undefined });
  draft.quietUntil = undefined;
  if (report.origin.kind === "root" && draft.run && report.origin.hookParent !== undefined) {
    draft.run = { ...draft.run, hookParent: report.origin.hookParent };
  }
  if (report.type === "conversation") return undefined;
  if (report.known?.author !== "integration") return IGNORED.screenAuthority;
  takeState(draft, report, true);
  return undefined;
}

/** Refuses what does not come from the pane's own agent, before it can move that agent's seq. */
function checkSender(draft: TrackedState, report: ReportEvent): Reason | undefined {
  const { run, conversation, reporter } = draft;
  const reference = referenceOf(report);
  if (run && run.agent !== report.agent) return IGNORED.otherAgent;
  if (report.origin.kind === "nested") {
    if (reference && !holdsConversation(draft, report.agent, reference)) {
      draft.refusedConversations = remember(draft.refusedConversations, reference);
    }
    return IGNORED.nested;
  }
  if (report.origin.kind === "root") return undefined;
  if (reference && draft.refusedConversations.includes(conversationKey(reference)))
    return IGNORED.nested;

  // With no process to go by, the agent that reported first has the pane until it lets go.
  const holder = draft.confirmed ? conversation?.agent : reporter?.official && reporter.agent;
  if (run || !holder || holder === report.agent) return undefined;
  return draft.sources.get(officialSource(holder))?.ended ? undefined : IGNORED.otherAgent;
}

function checkTiming(state: TrackedState, report: ReportEvent): Reason | undefined {
  const ended = state.sources.get(report.source)?.ended;
  const disorder = checkOrder(state, report.source, report.seq);
  if (!ended) return disorder;

  // A conversation that the pane never had means a new process, whatever it counts from.
  const reference = report.type === "release" ? undefined : referenceOf(report);
  if (reference && !state.pastConversations.includes(conversationKey(reference))) return undefined;
  if (disorder) return disorder;
  // A conversation report reopens the pane, except in the moments after an exit, when it is a straggler.
  return report.type === "conversation" && state.forgetAt === undefined
    ? undefined
    : IGNORED[ended];
}

function release(draft: TrackedState, report: ReportEvent, now: number): Reason | undefined {
  if (report.known?.author !== "integration") return IGNORED.screenAuthority;
  if (draft.reporter && draft.reporter.source !== report.source) return IGNORED.notReporter;
  recordSource(draft, report.source, { seq: report.seq, ended: "released" });
  draft.reporter = undefined;
  draft.confirmed = draft.confirmed && draft.run !== undefined;
  draft.quietUntil = now + QUIET_MS;
  return undefined;
}
