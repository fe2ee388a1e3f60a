import type { Explanation } from "@nagi/protocol";
import type { Arguments } from "../conversations/read-launch.js";
import type { StartedCommand } from "../conversations/started-command.js";
import { advance, nextDeadline } from "../model/advance.js";
import type { PaneEvent } from "../model/events.js";
import {
  applyMetadata,
  expireMetadata,
  type Metadata,
  type MetadataReport,
  NO_METADATA,
  NOTHING_VISIBLE,
  nextExpiry,
  type VisibleMetadata,
  visibleMetadata,
} from "../model/metadata.js";
import {
  INITIAL_STATE,
  officialSource,
  type PaneState,
  type Shown,
} from "../model/tracked-state.js";
import { Alarm } from "../support/clock.js";
import type { Workspace } from "../workspaces/registry.js";
import type { PaneWatcher } from "./screen-watch.js";

const REMEMBERED_IGNORED = 20;
/** Time services correct less than this by slowing the clock. */
const CLOCK_STEP_MS = 250;

/** Changes only when the wall clock is set, or the machine sleeps. */
const clockOffset = (): number => Date.now() - performance.now();

export type IgnoredReport = NonNullable<Explanation["ignored_reports"]>[number];

/** Called after anything that clients can see, or that is saved, may have changed. */
export type PaneListener = (pane: Pane, before: PaneState, changes: readonly Shown[]) => void;

/** One terminal. It holds the state model's value, and gives it the time. */
export class Pane {
  /** The pid of its first process; 0 until the engine has started it. */
  pid = 0;
  label?: string;
  /** The name given to `agent.start`. */
  name?: string;
  /** Its name and label, as they were when a known agent last ran in it. */
  agentNames: readonly string[] = [];
  foregroundCwd?: string;
  /** Where its agent was at the last look. The inode tells a rename from a change of directory. */
  agentDirectory?: { pid: number; path: string; inode: string | undefined };
  /** Its session's directory, if that was not there at the last check. */
  missingDirectory?: string;
  /** When its foreground was last listed, and when its job began, by `performance.now()`. */
  listedAt = -Infinity;
  jobSince = -Infinity;
  /** By pid, for its first process and its jobs, so that a later server can tell them. */
  startTimes: Record<string, string> = {};
  terminalTitle?: string;
  /** The command that Nagi started in it, while that command lasts. */
  started?: StartedCommand;
  /** The agent whose start this server saw, with its arguments if they could be read. */
  sighted?: { pid: number; seen: Arguments | undefined };
  /** When the resume command starts, while that command lasts. */
  resumeAt?: number;
  /** Why the last restore did not reopen its session. */
  resumeFault?: string;
  revision = 0;
  /** When the status began, in epoch milliseconds. */
  statusSince = Date.now();
  state: PaneState = INITIAL_STATE;
  ignored: readonly IgnoredReport[] = [];
  /** The presentation that clients last heard of, to compare the next with. */
  published = { presentation: "{}", tokens: "" };
  watcher?: PaneWatcher;

  #metadata: Metadata = NO_METADATA;
  #clockOffset = clockOffset();
  #listener: PaneListener | undefined;
  #queue: Promise<void> | undefined;
  readonly #alarm = new Alarm(() => this.#tick());

  constructor(
    readonly id: string,
    readonly workspace: Workspace,
    public cwd: string,
  ) {}

  get terminalId(): string {
    return `term_${this.id.replace(":", "")}`;
  }

  /** Whether a task given to {@link inTurn} has yet to finish. */
  get busy(): boolean {
    return this.#queue !== undefined;
  }

  /** The metadata that applies while the pane shows this agent. */
  presentation(agent: string | undefined = this.state.shown.agent): VisibleMetadata {
    if (this.#metadata === NO_METADATA) return NOTHING_VISIBLE;
    const { reporter, session } = this.state;
    const sources = [reporter?.source, session && officialSource(session.agent)];
    return visibleMetadata(this.#metadata, agent, sources);
  }

  open(pid: number, watcher: PaneWatcher, listener: PaneListener): void {
    this.pid = pid;
    this.watcher = watcher;
    this.#listener = listener;
  }

  /** Stops its timers, so that what it would resume stays as it is. */
  freeze(): void {
    this.watcher?.stop();
    this.watcher = undefined;
    this.#listener = undefined;
    this.#alarm.stop();
  }

  /** @returns Why the event was ignored, if it was. */
  dispatch(event: PaneEvent): string | undefined {
    this.#followClock();
    const before = this.state;
    const { state, ignored, changes } = advance(before, event, performance.now());
    this.state = state;
    if (changes.length > 0) this.statusSince = Date.now();
    this.#alarm.setBy(nextDeadline(state));
    this.#listener?.(this, before, changes);
    return ignored;
  }

  /** @returns Whether it was applied, which a stale report is not. */
  reportMetadata(report: MetadataReport): boolean {
    this.#followClock();
    const metadata = applyMetadata(this.#metadata, report, performance.now());
    if (metadata) this.#setMetadata(metadata);
    return metadata !== undefined;
  }

  noteIgnored(report: Omit<IgnoredReport, "at_ms">): void {
    this.ignored = [
      ...this.ignored.slice(1 - REMEMBERED_IGNORED),
      { at_ms: Date.now(), ...report },
    ];
  }

  /** Runs tasks one after another, so that a look at the processes cannot reorder reports. */
  inTurn<Value>(task: () => Value | Promise<Value>): Promise<Value> {
    const result = (this.#queue ?? Promise.resolve()).then(task);
    const leave = (): void => {
      if (this.#queue === queue) this.#queue = undefined;
    };
    const queue = result.then(leave, leave);
    this.#queue = queue;
    return result;
  }

  /** Most sources count by the wall clock, and would seem late until it had caught up again. */
  #followClock(): void {
    const before = this.#clockOffset;
    this.#clockOffset = clockOffset();
    const setBackBy = Math.round(before - this.#clockOffset);
    if (setBackBy < CLOCK_STEP_MS) return;
    const sources = [...this.state.sources].map(([name, { ended }]) => [name, { ended }] as const);
    this.state = { ...this.state, sources: new Map(sources) };
    this.#metadata = { ...this.#metadata, sequences: new Map() };
    this.statusSince -= setBackBy;
  }

  #setMetadata(metadata: Metadata): void {
    const changed = metadata !== this.#metadata;
    this.#metadata = metadata;
    this.#alarm.setBy(nextExpiry(metadata));
    if (changed) this.#listener?.(this, this.state, []);
  }

  #tick(): void {
    this.#setMetadata(expireMetadata(this.#metadata, performance.now()));
    this.dispatch({ type: "tick" });
  }
}
