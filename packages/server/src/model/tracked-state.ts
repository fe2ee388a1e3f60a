import type { AgentState, Explanation, PaneInfo, ReportedTurn } from "@nagi/protocol";
import type { Arguments, Launch, StartedCommand } from "./launch.js";
import { type Metadata, NO_METADATA } from "./metadata.js";

/** A state as users see it: `done` is idle and not yet seen. */
export type Status = AgentState | "done";

/** What the state model needs to know about an agent that has an adapter. */
export interface KnownAgent {
  id: string;
  /** Who authors its state, once the user's `state_from` is applied. */
  author: "integration" | "screen";
  prefer: "id" | "path";
  /** The path in its reports is that of the transcript, although it resumes by id. */
  namesTranscript?: boolean;
  /** See `ProcessFacts.switchSources`. */
  switchSources?: readonly string[];
}

/** The conversation that a pane would resume. At least one of `id` and `path` is set. */
export interface Conversation {
  agent: string;
  id?: string;
  path?: string;
  /** Where the agent records it, if that is not `path`. */
  transcript?: string;
  /** It has had no prompt and cannot be resumed. It is in no history, and a restart starts the agent afresh. */
  fresh?: boolean;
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
  /** The conversation that the pane had when a hidden run began. */
  conversationBefore?: Conversation;
  /** Alive, with a shell or another job in the foreground (Ctrl-Z). */
  suspended?: boolean;
  /** Started by a restore, so the pane's conversation is its own even before it says so. */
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
export interface LastVerdict {
  state: AgentState;
  /** The rule saw the thing itself, such as a dialog, and did not infer it. */
  visible: boolean;
  /** It took this state after the last accepted state report. */
  newerThanReport: boolean;
}

/** The present turn, or the last. Each text is cut to one line. */
export interface LastTurn {
  prompt?: string;
  answer?: string;
  error?: string;
  outcome?: PaneInfo["outcome"];
}

/** What a dialog on the screen asks. */
export interface Dialog {
  text: string;
  /** The line that says most of it. */
  summary?: string;
  options: { key: string; label: string }[];
  truncated?: boolean;
  /** Whether the keys that answer it are known. */
  answerable: boolean;
}

export interface SourceRecord {
  seq?: bigint;
  /** Set while further reports count as late. */
  ended?: "released" | "exited";
}

/** A suspended agent that another has displaced, kept for when it has the pane again. */
export interface Parked {
  run: Run;
  conversation?: Conversation;
  reporter?: Reporter;
}

/** What clients are told. */
export interface Shown {
  agent?: string;
  status: Status;
}

/** What has been observed around the agent. None of it decides the status. */
export interface Facts {
  /** The directory of the shell. */
  cwd: string;
  foregroundCwd?: string;
  /** Where the agent was at the last look. The inode tells a rename from a change of directory. */
  agentDirectory?: { pid: number; path: string; inode: string | undefined };
  /** The conversation's directory, if that was not there at the last check. */
  missingDirectory?: string;
  /** By pid, for the terminal's first process and its jobs, so that a later server can tell them. */
  startTimes: Record<string, string>;
  terminalTitle?: string;
  /** The command that Nagi started, while that command lasts. */
  started?: StartedCommand;
  /** The agent whose start this server saw, with its arguments if they could be read. */
  sighted?: { pid: number; seen: Arguments | undefined };
  /** When the resume command starts, while that command lasts. */
  resumeAt?: number;
  /** Why the last restore did not reopen the conversation. */
  resumeFault?: string;
  /** The name of the git repository around the foreground's directory, and its branch. */
  repo?: string;
  branch?: string;
}

/**
 * All that is known of a tracked agent. In a pane it outlasts the agent's process, and goes on to
 * the next agent that runs there. Times are those of `Clock.now`, unless said otherwise.
 */
export interface TrackedState {
  job?: Job;
  run?: Run;
  parked?: Parked;
  reporter?: Reporter;
  screen?: LastVerdict;
  conversation?: Conversation;
  /** The agent that is running now has named `conversation` itself. */
  confirmed: boolean;
  /** A restore is about to reopen `conversation`. */
  resuming: boolean;
  /** The resumed agent has named a conversation, so it did get that far. */
  resumeConfirmed?: boolean;
  /** When to forget the conversation of an agent that has exited. */
  forgetAt?: number;
  /** Conversations that the pane has had, newest last. */
  pastConversations: readonly string[];
  /** Conversations of nested runs, whose later reports carry no ancestors to tell them by. */
  refusedConversations: readonly string[];
  sources: ReadonlyMap<string, SourceRecord>;
  /** Until when a released agent's process does not count. */
  quietUntil?: number;
  /** Whether the present run has been seen working. Until then it may still be starting. */
  hasWorked?: boolean;
  /** Until when a dialog belongs to the agent's start. Work ends this, and so does a rest. */
  startingUntil?: number;
  /** When a pending change to idle takes effect. */
  settleAt?: number;
  /** Whether the user is looking at the pane. */
  viewed: boolean;
  /** Whether the user has yet to look. It is set with `done`, and also by hand or by a restore. */
  unread: boolean;
  /** How many turns have begun. */
  turnCount: number;
  turn?: LastTurn;
  /** The conversation's last turns, whole, from an agent that reports them. */
  reportedTurns?: readonly ReportedTurn[];
  /** The conversation's title, else its first prompt. */
  topic?: string;
  dialog?: Dialog;
  /** How many dialogs were answered through Nagi. It tells a dialog from its twin. */
  answerCount: number;
  shown: Shown;
  /** When the status began, by the wall clock. */
  statusSince: number;
  /** How far the wall clock was ahead at the last event. It changes only when that clock is set. */
  clockOffset?: number;
  metadata: Metadata;
  /** The latest reports that were ignored, for `agent explain`. */
  ignored: Readonly<NonNullable<Explanation["ignored_reports"]>>;
  facts: Facts;
}

export const INITIAL_STATE: TrackedState = {
  confirmed: false,
  resuming: false,
  pastConversations: [],
  refusedConversations: [],
  sources: new Map(),
  viewed: false,
  unread: false,
  turnCount: 0,
  answerCount: 0,
  shown: { status: "unknown" },
  statusSince: 0,
  metadata: NO_METADATA,
  ignored: [],
  facts: { cwd: "/", startTimes: {} },
};

/** Agents go idle for about 0.1 s between steps, and a half-drawn screen looks idle too. */
export const SETTLE_MS = 400;
/** Some agents draw their prompt box first, and a start-up dialog within this time. */
export const START_UP_REST_MS = 3000;
/** How long the shell must outlive an agent for its exit to count as the user's choice. */
export const FORGET_MS = 3000;
/** A released agent is usually on its way out, and should not flash up again meanwhile. */
export const QUIET_MS = 1000;

const MAX_SOURCES = 64;

export function officialSource(agent: string): string {
  return `nagi:${agent}`;
}

/** Updates a source's record in a draft, dropping the least recently used beyond the limit. */
export function recordSource(draft: TrackedState, source: string, change: SourceRecord): void {
  const others = [...draft.sources].filter(([name]) => name !== source).slice(1 - MAX_SOURCES);
  draft.sources = new Map([...others, [source, { ...draft.sources.get(source), ...change }]]);
}
