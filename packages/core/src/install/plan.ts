import type { Environment } from "../environment.js";
import type { FileRole } from "../schemas/results.js";

/** Files as they will be. Nothing reaches the disk until every edit has succeeded. */
export interface Plan {
  /** The directory that relative names start from. */
  readonly dir: string;
  /** `HOME`, and the variable that chose `dir`: those that a registered shell line may use. */
  readonly variables?: Environment;
  /** The absolute path of `file`. */
  resolve(file: string): string;
  /** The text of `file` with the edits so far, BOM included; `undefined` if there is no such file. */
  read(file: string): string | undefined;
  /** Sets the text of `file`. Equal text means no write; `undefined` removes an owned file. */
  write(file: string, text: string | undefined, role: FileRole): void;
  /** Whether a change to `file` would be refused, as for a config that Nix generates. */
  isReadOnly?(file: string): boolean;
  /** Records an edit of `file`. A refusal runs it on an empty text, to show what to declare. */
  declare?(file: string, edit: (text: string) => string): void;
  /**
   * Removes a folder after the writes, if nothing but `leftovers` (names of caches in it, such as
   * `__pycache__`) remains. Any other file keeps it in place.
   */
  removeFolder(name: string, leftovers?: readonly string[]): void;
  /** Records a reason why the result may not work. */
  warn(message: string): void;
  /** Records something that the user should know. */
  note(message: string): void;
}

/** The integration that a change is made for. */
export interface Installation {
  id: string;
  displayName: string;
  version: number;
  /** The agent's own version, where the adapter asks for it and the agent tells. */
  agentVersion?: string;
}

/** The config file that a change edits, and the hooks that it registers there. */
export interface ChangeFacts {
  file: string;
  hooks?: {
    script: HookCommand;
    /** The keys down to the entries. The change removes the script's other entries there. */
    at: readonly string[];
    events(installation: Installation): readonly string[];
  };
}

/**
 * One part of an integration. Both directions may be repeated safely, and may be run
 * more than once per command, so they must not touch anything but the plan.
 */
export interface Change {
  install(plan: Plan, installation: Installation): void;
  uninstall(plan: Plan, installation: Installation): void;
  /** The shell lines of ours that its file has for `event`. Doctor fires the first. */
  registered?(plan: Plan, event: string): string[];
  /** What it does, as far as `defineAdapter` can check that. A change without it may do anything. */
  readonly facts?: ChangeFacts;
}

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
