import type { AgentState } from "@nagi/protocol";

/** A conversation that an agent's daemon has loaded. */
export interface DaemonConversation {
  id: string;
  cwd: string;
  /** In epoch milliseconds. */
  createdAt: number;
  /** With that of its subagents folded in. */
  state: AgentState;
  /** What it waits for, while it is blocked. */
  message?: string;
}

export interface DaemonRequest {
  configDir: string;
  signal: AbortSignal;
  /** Gets all the user's conversations: at first, and after each change. */
  onChange(conversations: DaemonConversation[]): void;
}

/** A process that runs the conversations of all an agent's terminals, and tells their states. */
export interface AgentDaemon {
  /** Only listens. It settles when the connection ends, or cannot be made. */
  follow(request: DaemonRequest): Promise<void>;
  /** The launch flags with which the agent does without it. */
  optOutFlags?: readonly string[];
  /** The dialogs that it does not tell of. */
  blindSpot?: string;
}
