import { identifyAgent } from "../process/identify-agent.js";
import type { Services } from "../services.js";
import type { Job } from "../state/pane-state.js";
import { foregroundOf, type PaneForeground } from "./foreground-group.js";
import { launchOf } from "./launch.js";
import type { Pane } from "./pane.js";
import { publishPane } from "./publish.js";

/** Reads which program has the pane's keyboard, and tells the state model if that is news. */
export async function readForeground(services: Services, pane: Pane): Promise<void> {
  const { inspector } = services;
  const { run } = pane.state;
  let job: Job | undefined;
  let shellPid = pane.pid;
  // An agent at work draws all the time, so this is what nearly every look finds.
  if (run && !run.hidden && (await inspector.inForeground(pane.pid, run.pid))) {
    job = { pid: run.pid, agent: run.agent };
  } else {
    const group = await foregroundOf(services, pane);
    // With no foreground the whole pane is on its way out, which is no choice of the agent's.
    if (!group) return;
    await noticeExit(services, pane, group);
    job = await jobOf(services, pane, group);
    shellPid = group.shellPid;
  }
  const shellCwd = await inspector.cwd(shellPid);
  const foregroundCwd = job ? await inspector.cwd(job.pid) : shellCwd;
  if (!pane.watcher) return;

  const cwd = shellCwd ?? pane.cwd;
  if (cwd !== pane.cwd || foregroundCwd !== pane.foregroundCwd) {
    if (cwd !== pane.cwd) services.saver.layoutChanged();
    pane.cwd = cwd;
    pane.foregroundCwd = foregroundCwd;
    publishPane(services, pane);
  }
  const known = pane.state.job;
  if (job?.pid !== known?.pid || job?.agent !== known?.agent) {
    pane.dispatch({ type: "foreground", job });
  }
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
