import { findAgentIn, readLaunch } from "../conversations/read-launch.js";
import type { Launch } from "../model/launch.js";
import type { ProcessInfo } from "../process/process-info.js";
import type { Services } from "../services.js";
import { paneEnvironment } from "../workspaces/environment.js";
import { foregroundOf } from "./foreground-group.js";
import type { Pane } from "./tracked-agent.js";

/**
 * How the agent in a pane's foreground job was started.
 * @param reported The arguments that the agent itself says it has.
 */
export async function launchOf(
  services: Services,
  pane: Pane,
  { pid, agent }: { pid: number; agent: string },
  job: readonly ProcessInfo[],
  reported?: readonly string[],
): Promise<Launch | undefined> {
  const { catalog, inspector, profiles } = services;
  const adapter = catalog.find(agent)?.adapter;
  if (!adapter) return undefined;
  const args = findAgentIn(job, adapter)?.args;
  const visible = args && { args, split: inspector.splitsArguments };
  const earlier = pane.sighted?.pid === pid ? pane.sighted.seen : undefined;
  // The earliest look comes first: some agents overwrite their arguments soon after they start.
  const looked = earlier ?? visible;
  const seen = reported && looked?.split !== false ? { args: reported, split: false } : looked;
  pane.sighted = { pid, seen };
  const forThisAgent = (pane.started?.cover?.profile.agent ?? agent) === agent;
  return readLaunch(inspector, {
    adapter,
    panePid: pane.pid,
    job,
    started: forThisAgent ? pane.started : undefined,
    seen,
    profiles: (await profiles.readOrKeep()).usable,
    paneEnv: paneEnvironment(services, pane),
  });
}

/**
 * Reads a launch again, now that the agent is up or the profiles have changed. For a job that was
 * not recognised, as `ssh` is not, this is the first reading. Call it from a task of `Pane.inTurn`.
 */
export async function reviewLaunch(
  services: Services,
  pane: Pane,
  agent: string,
  reported?: readonly string[],
): Promise<void> {
  const { run, job, resuming } = pane.state;
  const pid = (run ?? job)?.pid;
  // A resumed agent keeps its saved launch, and an adopted one the launch that was seen at the time.
  const isOpen = run ? run.agent === agent && !run.resumed && pane.sighted?.pid === pid : !resuming;
  if (pid === undefined || !isOpen) return;
  const group = await foregroundOf(services, pane);
  if (!group?.processes.some((process) => process.pid === pid)) return;
  const launch = await launchOf(services, pane, { pid, agent }, group.processes, reported);
  const now = pane.state.run ?? pane.state.job;
  if (launch && pane.watcher && now?.pid === pid) pane.dispatch({ type: "launch", launch });
}
