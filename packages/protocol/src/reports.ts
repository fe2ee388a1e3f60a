/** What an agent is doing. `blocked` means that the user must answer. */
export type AgentState = "idle" | "working" | "blocked" | "unknown";

/** One process on the way up from a reporter to its terminal. */
export interface Ancestor {
  pid: number;
  /** Its process group. */
  pgid?: number;
  /** The kernel's short name for it (`comm`). */
  name?: string;
}

/** The fields that every report has. */
export interface ReportParams {
  pane_id: string;
  /** `nagi:<agent>` for an official integration; anything else is a custom source. */
  source: string;
  agent: string;
  /** Rises with each report of a source. Hooks use epoch nanoseconds, which need a `bigint`. */
  seq?: bigint | number;
  /** The reporting process and its parents, nearest first. It tells a nested run from the pane's own. */
  ancestors?: Ancestor[];
}

/** The conversation that a report belongs to. */
export interface SessionParams {
  agent_session_id?: string;
  agent_session_path?: string;
}

export interface StateReportParams extends ReportParams, SessionParams {
  state: AgentState;
  message?: string;
  /** The latest turn, from an agent that keeps no transcript that can be read. */
  turn?: ReportedTurn;
  /** The conversation's title. */
  topic?: string;
}

/** A later report with the same `id` replaces it. */
export interface ReportedTurn {
  id?: string;
  prompt?: string;
  answer?: string;
  outcome?: "answered" | "interrupted" | "failed";
  error?: string;
}

export interface SessionReportParams extends ReportParams, SessionParams {
  /** Why the conversation began: `startup`, `new`, `resume`, `clear`, `compact` or `fork`. */
  session_start_source?: string;
  /** The conversation is new and cannot be resumed yet, so a restart should start the agent afresh. */
  agent_session_fresh?: boolean;
  /** What follows the executable on its command line, from an agent that hides that from `ps`. */
  agent_args?: string[];
}

/** A request that an integration sends. */
export type Report =
  | { method: "pane.report_agent"; params: StateReportParams }
  | { method: "pane.report_agent_session"; params: SessionReportParams }
  | { method: "pane.release_agent"; params: ReportParams };
