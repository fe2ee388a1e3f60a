import {
  confirmSession,
  forgetSession,
  holdsSession,
  maySwitchSession,
  referenceOf,
  remember,
  sessionKey,
} from "./conversation.js";
import type { ClearEvent, ReportEvent } from "./events.js";
import { startRun } from "./runs.js";
import { officialSource, type PaneState, QUIET_MS, recordSource } from "./tracked-state.js";

/** Why a report changed nothing, or less than it asked for. */
export const IGNORED = {
  stale: "its seq is not above the last one from this source",
  unsequenced: "it has no seq, but earlier reports from this source had one",
  nested: "it comes from a nested run, not from the pane's own agent",
  otherAgent: "another agent is running in this pane",
  released: "the agent has released this pane",
  exited: "the agent has exited",
  otherSession: "it belongs to another session than the pane's",
  badSession: "it has no usable session id or path",
  screenAuthority: "this agent's state is read from the screen",
  officialReporter: "an official integration is reporting this pane's state",
  customSession: "only an official integration can set a session",
  notReporter: "this source is not the pane's reporter",
} as const;

type Reason = (typeof IGNORED)[keyof typeof IGNORED];

/** Applies a report to a draft. @returns The reason, if it was ignored. */
export function applyReport(
  draft: PaneState,
  report: ReportEvent,
  now: number,
): Reason | undefined {
  const official = report.known !== undefined && report.source === officialSource(report.agent);
  return official ? applyOfficial(draft, report, now) : applyCustom(draft, report);
}

export function applyClear(draft: PaneState, { source, seq }: ClearEvent): Reason | undefined {
  const owners = [draft.reporter?.source, draft.session && officialSource(draft.session.agent)];
  if (source !== undefined) {
    const disorder = checkOrder(draft, source, seq);
    if (disorder) return disorder;
    recordSource(draft, source, { seq });
    if (!owners.includes(source)) return IGNORED.notReporter;
  }
  const { reporter } = draft;
  if (source === undefined || source === owners[1]) forgetSession(draft);
  if (reporter && (source === undefined || source === reporter.source)) {
    if (reporter.official) recordSource(draft, reporter.source, { ended: "released" });
    draft.reporter = undefined;
  }
  return undefined;
}

function checkOrder(state: PaneState, source: string, seq: bigint | undefined): Reason | undefined {
  const last = state.sources.get(source)?.seq;
  if (last === undefined) return undefined;
  if (seq === undefined) return IGNORED.unsequenced;
  return seq <= last ? IGNORED.stale : undefined;
}

function takeState(
  draft: PaneState,
  report: ReportEvent & { type: "state" },
  official: boolean,
): void {
  const { source, agent, state, message } = report;
  draft.reporter = { source, agent, official, known: report.known !== undefined, state, message };
  if (official) draft.screen = undefined;
  else if (draft.screen?.newerThanReport)
    draft.screen = { ...draft.screen, newerThanReport: false };
}

function applyCustom(draft: PaneState, report: ReportEvent): Reason | undefined {
  const disorder = checkOrder(draft, report.source, report.seq);
  if (disorder) return disorder;
  recordSource(draft, report.source, { seq: report.seq });
  const { reporter, run } = draft;

  if (report.type === "session") return IGNORED.customSession;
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

function applyOfficial(draft: PaneState, report: ReportEvent, now: number): Reason | undefined {
  const stranger = checkSender(draft, report);
  if (stranger) return stranger;

  // A report from a job that was not recognised shows that job to be the agent: a new process.
  const newJob = draft.run || report.type === "release" ? undefined : draft.job;
  const restarted = newJob && draft.sources.get(report.source)?.ended;
  const untimely = restarted ? undefined : checkTiming(draft, report);
  if (untimely) return untimely;

  const reference = referenceOf(report);
  const foreign = reference && !holdsSession(draft, report.agent, reference);
  if (report.type === "release") {
    return foreign && draft.sessionConfirmed ? IGNORED.otherSession : release(draft, report, now);
  }
  if (report.type === "session" && !reference) return IGNORED.badSession;
  const refused = foreign && !maySwitchSession(draft, report);
  // A state report with only a new id is a subagent's, whose prompts do block the pane.
  if (refused && (report.type === "session" || reference.path !== undefined)) {
    return IGNORED.otherSession;
  }

  if (newJob)
    startRun(draft, {
      ...newJob,
      agent: report.agent,
      since: now,
      hidden: true,
      sessionBefore: draft.session,
    });
  if (reference && !refused) confirmSession(draft, report, reference);
  recordSource(draft, report.source, { seq: report.seq, ended: undefined });
  draft.quietUntil = undefined;
  if (report.origin.kind === "root" && draft.run && report.origin.hookParent !== undefined) {
    draft.run = { ...draft.run, hookParent: report.origin.hookParent };
  }
  if (report.type === "session") return undefined;
  if (report.known?.author !== "integration") return IGNORED.screenAuthority;
  takeState(draft, report, true);
  return undefined;
}

/** Refuses what does not come from the pane's own agent, before it can move that agent's seq. */
function checkSender(draft: PaneState, report: ReportEvent): Reason | undefined {
  const { run, session, reporter } = draft;
  const reference = referenceOf(report);
  if (run && run.agent !== report.agent) return IGNORED.otherAgent;
  if (report.origin.kind === "nested") {
    if (reference && !holdsSession(draft, report.agent, reference)) {
      draft.refusedSessions = remember(draft.refusedSessions, reference);
    }
    return IGNORED.nested;
  }
  if (report.origin.kind === "root") return undefined;
  if (reference && draft.refusedSessions.includes(sessionKey(reference))) return IGNORED.nested;

  // With no process to go by, the agent that reported first has the pane until it lets go.
  const holder = draft.sessionConfirmed ? session?.agent : reporter?.official && reporter.agent;
  if (run || !holder || holder === report.agent) return undefined;
  return draft.sources.get(officialSource(holder))?.ended ? undefined : IGNORED.otherAgent;
}

function checkTiming(state: PaneState, report: ReportEvent): Reason | undefined {
  const ended = state.sources.get(report.source)?.ended;
  const disorder = checkOrder(state, report.source, report.seq);
  if (!ended) return disorder;

  // A session that the pane never had means a new process, whatever it counts from.
  const reference = report.type === "release" ? undefined : referenceOf(report);
  if (reference && !state.pastSessions.includes(sessionKey(reference))) return undefined;
  if (disorder) return disorder;
  // A session report reopens the pane, except in the moments after an exit, when it is a straggler.
  return report.type === "session" && state.forgetAt === undefined ? undefined : IGNORED[ended];
}

function release(draft: PaneState, report: ReportEvent, now: number): Reason | undefined {
  if (report.known?.author !== "integration") return IGNORED.screenAuthority;
  if (draft.reporter && draft.reporter.source !== report.source) return IGNORED.notReporter;
  recordSource(draft, report.source, { seq: report.seq, ended: "released" });
  draft.reporter = undefined;
  draft.sessionConfirmed = draft.sessionConfirmed && draft.run !== undefined;
  draft.quietUntil = now + QUIET_MS;
  return undefined;
}
