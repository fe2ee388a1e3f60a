import type { AgentState, ReportedTurn } from "@nagi/protocol";
import type { Launch } from "./launch.js";
import type { MetadataReport } from "./metadata.js";
import type {
  Conversation,
  Dialog,
  Facts,
  Job,
  KnownAgent,
  TrackedState,
} from "./tracked-state.js";

/** What a report's ancestors say about its sender. */
export type Origin =
  { kind: "root"; hookParent?: number } | { kind: "nested" } | { kind: "unknown" };

interface Reported {
  source: string;
  /** The agent's id if it is known, else the label as reported. */
  agent: string;
  known?: KnownAgent;
  seq?: bigint;
  origin: Origin;
  conversationId?: string;
  conversationPath?: string;
  /** The agent's directory at the time. */
  cwd?: string;
}

export type StateEvent = Reported & {
  type: "state";
  state: AgentState;
  message?: string;
  turn?: ReportedTurn;
  topic?: string;
};

export type ReportEvent =
  | StateEvent
  | (Reported & { type: "conversation"; startSource?: string; fresh?: boolean })
  | (Reported & { type: "release" });

export interface ClearEvent {
  type: "clear";
  source?: string;
  seq?: bigint;
}

export type AgentEvent =
  | ReportEvent
  | ClearEvent
  | ({ type: "metadata" } & MetadataReport)
  /** A report named this pane, but is not known to be about it. */
  | { type: "stray"; report: ReportEvent }
  | { type: "facts"; facts: Partial<Facts> }
  /** Starts afresh with the same conversation, and with what an earlier server knew of the rest. */
  | { type: "recall"; known?: Partial<TrackedState> }
  /** The foreground is this job, or without one the shell. */
  | { type: "foreground"; job?: Job }
  /** More is known of how the run was started, or else the job that is about to report. */
  | { type: "launch"; launch: Launch }
  /** The agent's directory was renamed. These are the run's launch and the conversation since then. */
  | { type: "renamed"; launch?: Launch; conversation?: Conversation }
  /** The run's process is gone. */
  | { type: "exit" }
  | { type: "screen"; state: AgentState; visible: boolean; dialog?: Dialog }
  /** The screen shows this dialog, or none. It does not change the state. */
  | { type: "dialog"; dialog?: Dialog }
  /** The dialog was answered, so one that looks the same is another. */
  | { type: "answered" }
  /** Nagi is about to type at the agent. */
  | { type: "typed" }
  /** A turn was over before any sign of it was seen on the screen. */
  | { type: "missed-turn" }
  /** The agent's record of its present or last turn. */
  | { type: "turn"; turn: ReportedTurn }
  | { type: "topic"; topic: string }
  /** Read or unread without a look. `ended`: the turn is known to be over, so idle need not settle. */
  | { type: "mark"; unread: boolean; ended?: boolean }
  | { type: "viewed"; viewed: boolean }
  /** A saved conversation comes back, to be resumed or only kept. */
  | {
      type: "restore";
      conversation: Conversation;
      resuming: boolean;
      unread?: boolean;
      interrupted?: boolean;
    }
  /** The resume command has ended, or was never started. */
  | { type: "resume-ended"; failed: boolean }
  /** The user has given the state to the screen rules. */
  | { type: "dismiss-reporter" }
  | { type: "tick" };
