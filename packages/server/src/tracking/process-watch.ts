import type { Job } from "../model/tracked-state.js";
import { identifyAgent } from "../process/identify-agent.js";
import type { Services } from "../services.js";
import { readDirectories } from "./directory-watch.js";
import { foregroundOf, type PaneForeground } from "./foreground-group.js";
import { launchOf } from "./launch-reader.js";
import type { Pane } from "./tracked-agent.js";

/** Where a listing is costly, a foreground that stays the same gets one this often at most. */
const LIST_GAP_MS = 1000;
/** A job younger than this may be about to start an agent, whose arguments must be seen early. */
const NEW_JOB_MS = 3000;

/**
 * Reads which program has the pane's keyboard, and tells the state model if that is news.
 * @param routine Nothing waits on its directories, and another look follows, so it may leave out
 *   what is costly.
 */
export async function readForeground(
  services: Services,
  pane: Pane,
  routine: boolean,
): Promise<void> {
  const { inspector } = services;
  const { run } = pane.state;
  const sparing = routine && inspector.costly;
  let job: Job | undefined;
  let shellPid = pane.pid;
  // An agent at work draws all the time, so this is what nearly every look finds.
  if (run && !run.hidden && (await inspector.inForeground(pane.pid, run.pid))) {
    job = { pid: run.pid, agent: run.agent };
  } else {
    if (sparing && (await isAsListed(services, pane))) return;
    const listedAt = performance.now();
    const group = await foregroundOf(services, pane);
    // With no foreground the whole pane is on its way out, which is no choice of the agent's.
    if (!group) return;
    await noticeExit(services, pane, group);
    job = await jobOf(services, pane, group);
    shellPid = group.shellPid;
    // Only a listing shows what has the keyboard of an inner terminal.
    pane.listedAt = shellPid === pane.pid ? listedAt : -Infinity;
  }
  const known = pane.state.job;
  const changed = job?.pid !== known?.pid || job?.agent !== known?.agent;
  const unnoted = !pane.startTimes[pane.pid];
  if (changed || unnoted) pane.startTimes = await startTimesOf(services, pane, job);
  if (unnoted) services.saver.liveChanged();
  if (changed || !job || !sparing) await readDirectories(services, pane, shellPid, job);
  if (changed && pane.watcher) {
    pane.jobSince = performance.now();
    pane.dispatch({ type: "foreground", job });
  }
}

/** Whether the shell, or a job that has run for a while, has the keyboard as at a recent listing. */
async function isAsListed({ inspector }: Services, pane: Pane): Promise<boolean> {
  const { job } = pane.state;
  const now = performance.now();
  if (now > pane.listedAt + LIST_GAP_MS || (job && now < pane.jobSince + NEW_JOB_MS)) return false;
  return inspector.inForeground(pane.pid, job?.pid ?? pane.pid);
}

async function startTimesOf(
  { inspector }: Services,
  pane: Pane,
  job: Job | undefined,
): Promise<Pane["startTimes"]> {
  const { run, parked } = pane.state;
  const times: Record<string, string> = {};
  for (const { pid } of [pane, job, run, parked?.run].filter((each) => each !== undefined)) {
    const time = pane.startTimes[pid] ?? (await inspector.startTime(pid));
    if (time !== undefined) times[pid] = time;
  }
  return times;
}

async function noticeExit(
  { inspector }: Services,
  pane: Pane,
  { processes }: PaneForeground,
): Promise<void> {
  const { run } = pane.state;
  if (!run || processes.some(({ pid }) => pid === run.pid)) return;
  if ((await inspector.state(run.pid)) === "gone" && pane.watcher) pane.dispatch({ type: "exit" });
}

async function jobOf(
  services: Services,
  pane: Pane,
  { pgid, processes, shellPid }: PaneForeground,
): Promise<Job | undefined> {
  const { run, job: known } = pane.state;
  const found = identifyAgent(processes, services.catalog.adapters);
  if (run && processes.some(({ pid }) => pid === run.pid)) {
    // A wrapper's report can come before the agent inside it shows in the process table.
    const revealed = run.hidden && found !== undefined;
    if (!revealed) return { pid: run.pid, agent: run.hidden ? undefined : run.agent };
  } else if (run && pgid !== shellPid) {
    // What the agent itself puts in the foreground, such as an editor, is part of its run.
    const parents = await services.inspector.ancestors(pgid);
    if (parents.includes(run.pid)) return { pid: run.pid };
  }
  if (!found) return pgid === shellPid ? undefined : { pid: processes[0]?.pid ?? pgid };
  if (known?.pid === found.pid && known.agent === found.agent) return known;

  const launch = await launchOf(services, pane, found, processes);
  const wrapped = processes.some(({ pid, agentOverride }) => pid === found.pid && agentOverride);
  return { pid: found.pid, agent: found.agent, wrapped, launch };
}
