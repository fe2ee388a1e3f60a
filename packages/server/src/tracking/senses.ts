import type { Environment } from "@nagi/core";
import type { Settings } from "../config/settings.js";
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
}

/** What can be reached in the place where an agent runs. With none of it, reports still work. */
export interface Senses {
  screen?: TerminalReader;
  keyboard?: Keyboard;
  processes?: Processes;
}

/** What it takes to make sense of evidence, wherever that comes from. */
export interface Knowledge {
  settings: Settings;
  /** The server's own environment. */
  env: Environment;
  log: Log;
}
