import type { Plan } from "./plan.js";

/** How config entries run a hook script, and how ours are told from the user's. */
export interface HookCommand {
  /** The shell line to register for `event`. */
  command(plan: Plan, event: string): string;
  /**
   * As `command`, for a config file that other directories may share through a link. If one of its
   * `registered` lines runs a current script of such a directory, the result does too.
   */
  sharedCommand?(plan: Plan, event: string, file: string, registered: readonly string[]): string;
  /**
   * Whether an owned line, written by the user in `file`, does the job of `sharedCommand`.
   * Default: only that line itself does.
   */
  works?(plan: Plan, event: string, file: string, line: string): boolean;
  /** The events that the script handles. */
  eventNames?: readonly string[];
  /** Whether a registered shell line runs this script, from any directory and any Nagi release. */
  owns(command: string): boolean;
  /** Whether an owned line runs something of the user's too. Default: never. */
  runsMore?(command: string): boolean;
}
