import { UNNAMED_SANDBOX } from "../conversations/launchers.js";
import { findAgentIn, readLaunch } from "../conversations/read-launch.js";
import type { Launch } from "../model/launch.js";
import type { Job } from "../model/tracked-state.js";
import { type IdentifiedAgent, identifyAgent } from "../process/identify-agent.js";
import { isInForeground, type ProcessInfo } from "../process/process-table.js";
import { readDirectories } from "./directory-watch.js";
import { type Foreground, foregroundOf, hasBecomeShell } from "./foreground-group.js";
import { FRAME_MS, Reading } from "./reading.js";
import type { Knowledge, Processes } from "./senses.js";
import type { StateHolder } from "./state-holder.js";

const LOOK_GAP_MS = { shell: 40, agent: 250 };
/**
 * A command starts just after the echo of its Enter, and may draw nothing for a while. The early
 * looks also catch the arguments of an agent that overwrites them.
 */
const FOLLOW_UP_LOOKS_MS = [25, 60, 150, 500, 1500];
/** Where a listing is costly, a foreground that stays the same gets one this often at most. */
const LIST_GAP_MS = 1000;
/** A job younger than this may be about to start an agent, whose arguments must be seen early. */
const NEW_JOB_MS = 3000;

/** Looks at which program has a terminal's keyboard when it prints, and tells the model the news. */
export class ProcessWatch {
  readonly #reading: Reading;
  readonly #at = { output: -Infinity, look: -Infinity, listing: -Infinity, newJob: -Infinity };

  constructor(
    private readonly agent: StateHolder,
    readonly processes: Processes,
    private readonly knowledge: Knowledge,
  ) {
    this.#reading = new Reading(agent, "processes", knowledge.log, () => this.#lookInTurn());
  }

  /** When the terminal last printed, and when its processes were last looked at. */
  get last(): { readonly output: number; readonly look: number } {
    return this.#at;
  }

  output(): void {
    const gap = this.#agentInFront ? LOOK_GAP_MS.agent : LOOK_GAP_MS.shell;
    this.#at.output = this.agent.clock.now();
    this.#reading.dueBy(Math.max(this.#at.output + FRAME_MS, this.#at.look + gap));
  }

  stop(): void {
    this.#reading.stop();
  }

  /**
   * Reads the foreground now. Call it from a task of `inTurn`.
   * @param routine Nothing waits on the directories, and another look follows, so it may leave out
   *   what is costly.
   */
  async look(routine = false): Promise<void> {
    const { agent, processes } = this;
    const { inspector, rootPid } = processes;
    const { run } = agent.state;
    const sparing = routine && inspector.source.costly;
    let job: Job | undefined;
    let shellPid = rootPid;
    this.#at.look = agent.clock.now();
    // An agent at work draws all the time, so this is what nearly every look finds.
    if (run && !run.hidden && (await this.#stillHasKeyboard(run.pid))) {
      job = { pid: run.pid, agent: run.agent };
    } else {
      if (sparing && (await this.#isAsListed())) return;
      const listedAt = agent.clock.now();
      const group = await this.#foreground();
      // With no foreground the whole terminal is on its way out, which is no choice of the agent's.
      if (!group) return;
      await this.#noticeExit(group);
      job = await this.#jobOf(group);
      shellPid = group.shellPid;
      // Only a listing shows what has the keyboard of an inner terminal.
      this.#at.listing = shellPid === rootPid ? listedAt : -Infinity;
    }
    const known = agent.state.job;
    const changed = job?.pid !== known?.pid || job?.agent !== known?.agent;
    if (changed || !agent.state.facts.startTimes[rootPid]) await this.#noteStartTimes(job);
    if (changed || !job || !sparing) {
      await readDirectories(agent, inspector, this.knowledge.settings.catalog, shellPid, job);
    }
    if (changed && agent.watched) {
      this.#at.newJob = agent.clock.now();
      agent.dispatch({ type: "foreground", job });
    }
  }

  /**
   * Reads the launch again, now that the agent is up or the profiles have changed. For a job that
   * was not recognised, as `ssh` is not, this is the first reading. Call it from a task of `inTurn`.
   * @param reported The arguments that the agent itself says it has.
   */
  async reviewLaunch(agent: string, reported?: readonly string[]): Promise<void> {
    const { run, job, resuming, facts } = this.agent.state;
    const pid = (run ?? job)?.pid;
    // A resumed agent keeps its saved launch, and an adopted one the launch that was seen at the time.
    const isOpen = run
      ? run.agent === agent && !run.resumed && facts.sighted?.pid === pid
      : !resuming;
    if (pid === undefined || !isOpen) return;
    const group = await this.#foreground();
    if (!group?.processes.some((process) => process.pid === pid)) return;
    const launch = await this.#launchOf({ pid, agent }, group.processes, reported);
    const { state, watched } = this.agent;
    const same = (state.run ?? state.job)?.pid === pid;
    if (launch && watched && same) this.agent.dispatch({ type: "launch", launch });
  }

  get #agentInFront(): boolean {
    const { run } = this.agent.state;
    return run !== undefined && !run.suspended;
  }

  #lookInTurn(): Promise<void> {
    const quietFor = this.agent.clock.now() - this.#at.output;
    const followUps = this.#agentInFront ? [LOOK_GAP_MS.agent] : FOLLOW_UP_LOOKS_MS;
    const next = followUps.find((delay) => delay > quietFor + 1);
    if (next !== undefined) this.#reading.dueBy(this.#at.output + next);
    return this.agent.inTurn(() => this.look(true));
  }

  /** Also tells the model if the agent has left its pid to a shell. */
  async #stillHasKeyboard(pid: number): Promise<boolean> {
    const { inspector, rootPid } = this.processes;
    const { source } = inspector;
    const [root, row] = await Promise.all([source.row(rootPid), source.row(pid)]);
    if (!(await hasBecomeShell(inspector, this.knowledge.settings.catalog.adapters, row)))
      return isInForeground(root, row);
    if (this.agent.watched) this.agent.dispatch({ type: "exit" });
    return false;
  }

  #foreground(): Promise<Foreground | undefined> {
    const { adapters } = this.knowledge.settings.catalog;
    return foregroundOf(this.processes, adapters, this.agent.state.run?.pid);
  }

  /** Whether the shell, or a job that has run for a while, has the keyboard as at a recent listing. */
  async #isAsListed(): Promise<boolean> {
    const { inspector, rootPid } = this.processes;
    const { job } = this.agent.state;
    const now = this.agent.clock.now();
    if (now > this.#at.listing + LIST_GAP_MS || (job && now < this.#at.newJob + NEW_JOB_MS))
      return false;
    return inspector.inForeground(rootPid, job?.pid ?? rootPid);
  }

  async #noteStartTimes(job: Job | undefined): Promise<void> {
    const { inspector, rootPid } = this.processes;
    const { run, parked, facts } = this.agent.state;
    const startTimes: Record<string, string> = {};
    for (const pid of [rootPid, job?.pid, run?.pid, parked?.run.pid].filter(
      (each) => each !== undefined,
    )) {
      const time = facts.startTimes[pid] ?? (await inspector.source.startTime(pid));
      if (time !== undefined) startTimes[pid] = time;
    }
    this.agent.note({ startTimes });
  }

  async #noticeExit({ processes }: Foreground): Promise<void> {
    const { run } = this.agent.state;
    if (!run || processes.some(({ pid }) => pid === run.pid)) return;
    const gone = (await this.processes.inspector.state(run.pid)) === "gone";
    if (gone && this.agent.watched) this.agent.dispatch({ type: "exit" });
  }

  async #jobOf({ pgid, processes, shellPid }: Foreground): Promise<Job | undefined> {
    const { run, job: known } = this.agent.state;
    const { only } = this.processes;
    const first = identifyAgent(processes, this.knowledge.settings.catalog.adapters);
    const found = only && only.pid !== first?.pid ? undefined : first;
    if (run && processes.some(({ pid }) => pid === run.pid)) {
      // A wrapper's report can come before the agent inside it shows in the process table.
      const revealed = run.hidden && found !== undefined;
      if (!revealed) return { pid: run.pid, agent: run.hidden ? undefined : run.agent };
    } else if (run && pgid !== shellPid) {
      // What the agent itself puts in the foreground, such as an editor, is part of its run.
      const parents = await this.processes.inspector.withAncestors(pgid);
      if (parents.some(({ parentPid }) => parentPid === run.pid)) return { pid: run.pid };
    }
    if (!found) return pgid === shellPid ? undefined : { pid: processes[0]?.pid ?? pgid };
    if (known?.pid === found.pid && known.agent === found.agent) return known;

    const launch = await this.#launchOf(found, processes);
    const wrapped = processes.some(({ pid, agentOverride }) => pid === found.pid && agentOverride);
    return { pid: found.pid, agent: found.agent, wrapped, launch };
  }

  /** How the agent in a foreground job was started. */
  async #launchOf(
    { pid, agent }: Pick<IdentifiedAgent, "pid" | "agent">,
    job: readonly ProcessInfo[],
    reported?: readonly string[],
  ): Promise<Launch | undefined> {
    const { settings } = this.knowledge;
    const { inspector, rootPid, defaultEnv, only } = this.processes;
    const { sighted, started } = this.agent.state.facts;
    const adapter = settings.catalog.find(agent)?.adapter;
    if (!adapter) return undefined;
    const { args, pids = [] } = findAgentIn(job, adapter) ?? {};
    const visible = args && { args, split: inspector.source.splitsArguments };
    // The earliest look comes first: some agents overwrite their arguments soon after they start.
    const looked = (sighted?.pid === pid ? sighted.seen : undefined) ?? visible;
    const seen = reported && looked?.split !== false ? { args: reported, split: false } : looked;
    this.agent.note({ sighted: { pid, seen } });
    const launch = await readLaunch(inspector, {
      adapter,
      panePid: only?.outerPid ?? rootPid,
      job,
      started: (started?.cover?.profile.agent ?? agent) === agent ? started : undefined,
      seen,
      // A file that has become faulty leaves the profiles as they were.
      profiles: (await settings.readProfiles().catch(() => settings.profiles)).usable,
      paneEnv: defaultEnv(),
    });
    // Outside a pane, the terminal itself may be inside a sandbox or a container.
    const confined =
      only && [only.innerPid, ...pids].some((each) => inspector.source.linux?.isConfined(each));
    return confined ? { ...launch, launcher: launch.launcher ?? UNNAMED_SANDBOX } : launch;
  }
}
