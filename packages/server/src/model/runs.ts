import { sameConversation } from "./conversation.js";
import type { Launch } from "./launch.js";
import type { Job, Parked, Run, TrackedState } from "./tracked-state.js";
import { FORGET_MS, officialSource, recordSource } from "./tracked-state.js";

/** An unrecognised job that ends this soon after reporting only delivered the report. */
const ONE_SHOT_MS = 1000;

export function startRun(draft: TrackedState, run: Run): void {
  const previous = draft.run;
  const source = officialSource(run.agent);
  // A new process may count from the start again, and its reports are not late.
  if (previous || draft.sources.get(source)?.ended) {
    recordSource(draft, source, { seq: undefined, ended: undefined });
  }
  if (previous) {
    draft.parked = { run: previous, conversation: draft.conversation, reporter: draft.reporter };
  }
  // With no earlier run, this agent's reports may simply have come before it was noticed.
  if (draft.reporter?.known && (previous || draft.reporter.agent !== run.agent)) {
    draft.reporter = undefined;
  }
  if (previous || draft.conversation?.agent !== run.agent) draft.confirmed = false;

  const resumed = draft.resuming && draft.conversation?.agent === run.agent;
  // Some agents overwrite their arguments, so a resumed one keeps those it was given.
  draft.run = resumed ? { ...run, resumed, launch: draft.conversation?.launch } : run;
  draft.resuming = false;
  draft.screen = undefined;
  draft.quietUntil = undefined;
  draft.startingUntil = Infinity;
  draft.hasWorked = undefined;
  recordLaunch(draft);
}

/** An agent can name its conversation before its process, and so its flags and profile, are seen. */
function recordLaunch(draft: TrackedState): void {
  const { run, conversation } = draft;
  if (run?.launch && !run.resumed && draft.confirmed && conversation?.agent === run.agent) {
    draft.conversation = { ...conversation, launch: run.launch };
  }
}

export function changeLaunch(draft: TrackedState, launch: Launch): void {
  const { run, job } = draft;
  if (run) draft.run = { ...run, launch };
  else if (job) draft.job = { ...job, launch };
  recordLaunch(draft);
}

export function changeForeground(draft: TrackedState, job: Job | undefined, now: number): void {
  const { run, parked } = draft;
  draft.job = job;
  if (run && (!job || job.pid === run.pid)) {
    const hidden = run.hidden && job?.agent !== run.agent;
    const revealed = run.hidden && !hidden && !run.resumed;
    const launch = (revealed ? job?.launch : undefined) ?? run.launch;
    draft.run = { ...run, hidden, launch, suspended: !job };
    if (launch !== run.launch) recordLaunch(draft);
  } else if (job && parked?.run.pid === job.pid) {
    unpark(draft, parked, false);
  } else if (job?.agent !== undefined) {
    // A wrapper that reported first may turn out to hold the agent itself.
    if (run?.hidden && !run.suspended && run.agent === job.agent) draft.run = undefined;
    startRun(draft, { ...job, agent: job.agent, since: now });
  } else if (run) {
    // Ctrl-Z returns to whichever shell started the agent, and that may be a job itself.
    draft.run = { ...run, suspended: true };
  }
}

/** Swaps the parked agent with the present one, if there is one. */
function unpark(draft: TrackedState, parked: Parked, suspended: boolean): void {
  const { run, conversation, reporter } = draft;
  draft.parked = run && { run, conversation, reporter };
  draft.run = { ...parked.run, suspended };
  draft.conversation = parked.conversation;
  draft.reporter = parked.reporter;
  draft.confirmed = parked.conversation?.agent === parked.run.agent;
  draft.forgetAt = undefined;
  draft.screen = undefined;
  recordSource(draft, officialSource(parked.run.agent), { ended: undefined });
}

/** @returns Whether an agent has ended, as opposed to a command that delivered a report. */
export function endRun(draft: TrackedState, now: number): boolean {
  const { run, conversation } = draft;
  if (!run) return false;
  draft.run = undefined;
  draft.screen = undefined;
  if (draft.job?.pid === run.pid) draft.job = undefined;
  if (run.hidden && !run.resumed && now - run.since < ONE_SHOT_MS) {
    // The job was taken for the agent's launcher, and its launch says nothing about the agent.
    if (conversation && run.launch && draft.confirmed) {
      const before = run.conversationBefore;
      const launch = before && sameConversation(before, conversation) ? before.launch : undefined;
      draft.conversation = {
        ...conversation,
        launch: launch ?? { flags: [], env: {}, cwd: run.launch.cwd },
      };
    }
    return false;
  }

  if (draft.reporter?.known) draft.reporter = undefined;
  recordSource(draft, officialSource(run.agent), { ended: "exited" });
  if (conversation?.agent === run.agent && (draft.confirmed || run.resumed)) {
    draft.forgetAt = now + FORGET_MS;
  }
  draft.confirmed = false;
  if (draft.parked) unpark(draft, draft.parked, true);
  return true;
}
