import type { Environment } from "../environment.js";

/** A process that doctor starts to see whether an installed file reports. */
export interface ProbeCommand {
  argv: readonly [string, ...string[]];
  /** Its standard input. */
  input?: string;
  /** Added to the variables of a pane. */
  env?: Environment;
}

/** A command that runs the file installed at `path` as the agent would, and makes it report `sessionId`. */
export type Probe = (sample: { path: string; sessionId: string }) => ProbeCommand;
