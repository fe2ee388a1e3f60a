import type { Environment } from "@nagi/core";
import type { AgentState } from "@nagi/protocol";
import type { Settings } from "../config/settings.js";
import type { Run } from "../model/tracked-state.js";
import type { ProcessInspector } from "../process/inspector.js";
import type { Log } from "../support/log.js";
import type { Keyboard, TerminalReader } from "../terminals/engine.js";

/** The processes of the terminal in which an agent runs. */
export interface Processes {
  /** The terminal's first process. */
  rootPid: number;
  inspector: ProcessInspector;
  /** What a program in that terminal starts with, unless the user sets something else. */
  defaultEnv(): Environment;
  /**
   * The one agent to follow there, the process that it may have launched as itself, and the one from
   * which to look for its launchers. Default: any.
   */
  only?: { pid: number; innerPid: number; outerPid: number };
}

/** What an agent says of itself. */
export interface OwnWord {
  state?: AgentState;
  conversationId?: string;
  /** What a blocked agent waits for. */
  message?: string;
}

/** A place where an agent keeps its own status. */
export interface StatusSource {
  word(run: Run): Promise<OwnWord | undefined>;
  /**
   * Calls `changed` at the next change.
   * @returns Whether no change since the last `word` can have been missed. Nothing if it cannot tell of any.
   */
  follow(changed: () => void): boolean | undefined;
  stop(): void;
}

/** What can be reached in the place where an agent runs. With none of it, reports still work. */
export interface Senses {
  screen?: TerminalReader;
  keyboard?: Keyboard;
  processes?: Processes;
  status?: StatusSource;
}

/** What it takes to make sense of evidence, wherever that comes from. */
export interface Knowledge {
  settings: Settings;
  /** The server's own environment. */
  env: Environment;
  log: Log;
}
