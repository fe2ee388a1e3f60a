import type { AgentState } from "@nagi/protocol";
import type { Launch } from "./launch.js";

/** A state as users see it: `done` is idle and not yet seen. */
export type Status = AgentState | "done";

/** What the state model needs to know about an agent that has an adapter. */
export interface KnownAgent {
  id: string;
  /** Who authors its state, once the user's `state_from` is applied. */
  author: "integration" | "screen";
  prefer: "id" | "path";
  /** See `ProcessFacts.switchSources`. */
  switchSources?: readonly string[];
}

/** The conversation that a pane would resume. At least one of `id` and `path` is set. */
export interface Session {
  agent: string;
  id?: string;
  path?: string;
  launch?: Launch;
}

/** A foreground program other than the pane's shell. */
export interface Job {
  pid: number;
  /** The agent that it was recognised as. */
  agent?: string;
  /** It is a wrapper that `NAGI_AGENT` names, and the agent is somewhere inside. */
  wrapped?: boolean;
  launch?: Launch;
}

/** One agent process, from when it is noticed until it is gone. */
export interface Run extends Job {
  agent: string;
  since: number;
  /** Known only from its reports: `pid` is the job that was in the foreground at the time. */
  hidden?: boolean;
  /** The session that the pane had when a hidden run began. */
  sessionBefore?: Session;
  /** Alive, with a shell or another job in the foreground (Ctrl-Z). */
  suspended?: boolean;
  /** Started by a restore, so the pane's session is its own even before it says so. */
  resumed?: boolean;
  /** The process that runs its hooks, which may be a child of the launcher in `pid`. */
  hookParent?: number;
}

/** The source whose reports author the state. */
export interface Reporter {
  source: string;
  agent: string;
  official: boolean;
  /** Whether `agent` has an adapter. Other labels outlive any process. */
  known: boolean;
  state: AgentState;
  message?: string;
}

/** What the screen rules last said. */
export interface ScreenReading {
  state: AgentState;
  /** The rule saw the thing itself, such as a dialog, and did not infer it. */
  visible: boolean;
  /** It took this state after the last accepted state report. */
  newerThanReport: boolean;
}

export interface SourceRecord {
  seq?: bigint;
  /** Set while further reports count as late. */
  ended?: "released" | "exited";
}

/** A suspended agent that another has displaced, kept for when it has the pane again. */
export interface Parked {
  run: Run;
  session?: Session;
  reporter?: Reporter;
}

/** What clients are told. */
export interface Shown {
  agent?: string;
  status: Status;
}

/** All that decides a pane's agent, status and session. Times are on a monotonic clock, in ms. */
export interface PaneState {
  job?: Job;
  run?: Run;
  parked?: Parked;
  reporter?: Reporter;
  screen?: ScreenReading;
  session?: Session;
  /** The agent that is running now has named `session` itself. */
  sessionConfirmed: boolean;
  /** A restore is about to reopen `session`. */
  resuming: boolean;
  /** The resumed agent has named a session, so it did get that far. */
  resumeConfirmed?: boolean;
  /** When to forget the session of an agent that has exited. */
  forgetAt?: number;
  /** Sessions that the pane has had, newest last. */
  pastSessions: readonly string[];
  /** Sessions of nested runs, whose later reports carry no ancestors to tell them by. */
  refusedSessions: readonly string[];
  sources: ReadonlyMap<string, SourceRecord>;
  /** Until when a released agent's process does not count. */
  quietUntil?: number;
  /** When a pending change to idle takes effect. */
  settleAt?: number;
  /** Whether the user is looking at the pane. */
  viewed: boolean;
  shown: Shown;
}

/** With every field present, all states have one shape, which V8 copies and reads far faster. */
export const INITIAL_STATE: PaneState = {
  job: undefined,
  run: undefined,
  parked: undefined,
  reporter: undefined,
  screen: undefined,
  session: undefined,
  sessionConfirmed: false,
  resuming: false,
  resumeConfirmed: undefined,
  forgetAt: undefined,
  pastSessions: [],
  refusedSessions: [],
  sources: new Map(),
  quietUntil: undefined,
  settleAt: undefined,
  viewed: false,
  shown: { status: "unknown" },
};

/** Agents go idle for about 0.1 s between steps, and a half-drawn screen looks idle too. */
export const SETTLE_MS = 400;
/** How long the shell must outlive an agent for its exit to count as the user's choice. */
export const FORGET_MS = 3000;
/** A released agent is usually on its way out, and should not flash up again meanwhile. */
export const QUIET_MS = 1000;

const MAX_SOURCES = 64;

export function officialSource(agent: string): string {
  return `nagi:${agent}`;
}

/** Updates a source's record in a draft, dropping the least recently used beyond the limit. */
export function recordSource(draft: PaneState, source: string, change: SourceRecord): void {
  const sources = new Map<string, SourceRecord>();
  for (const [name, record] of draft.sources) if (name !== source) sources.set(name, record);
  const last = draft.sources.get(source);
  // Not a spread: this runs for every report, and records of one shape are quicker.
  sources.set(source, {
    seq: "seq" in change ? change.seq : last?.seq,
    ended: "ended" in change ? change.ended : last?.ended,
  });
  if (sources.size > MAX_SOURCES) {
    const [oldest] = sources.keys();
    if (oldest !== undefined) sources.delete(oldest);
  }
  draft.sources = sources;
}
