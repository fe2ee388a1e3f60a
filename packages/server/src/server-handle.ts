import type { Environment, IntegrationAdapter } from "@nagi/core";
import type { NagiPaths } from "@nagi/protocol";
import type { EngineKind, KeyBinding } from "./terminals/engine.js";

export interface ServerOptions {
  /**
   * The agents to know. The server has none of its own. A function is called at the start and at
   * each `server.reload_config`, and what it passes to `warn` is shown to the user.
   */
  adapters:
    | readonly IntegrationAdapter[]
    | ((warn: (message: string) => void) => Promise<readonly IntegrationAdapter[]>);
  /** What `ping` answers as `version`. */
  version: string;
  /** What panes inherit. Default: `process.env`. */
  env?: Environment;
  /** Default: the paths that `env` gives. */
  paths?: NagiPaths;
  /** Keys of the tmux engine that run commands. */
  bindings?: readonly KeyBinding[];
  /** Gets each line of the log, which is written to `paths.logFile` in any case. */
  onLog?: (line: string) => void;
}

export interface StopOptions {
  /** Leave tmux panes running, for the next server to adopt. Default: end them. */
  keepPanes?: boolean;
}

export interface ServerHandle {
  readonly socketPath: string;
  readonly engine: EngineKind;
  /** What the user should be told, such as that a saved session was set aside. */
  readonly notices: string[];
  /** Resolves once the server has stopped, whoever asked for that. */
  readonly closed: Promise<void>;
  /** Saves the session, ends the panes, and removes the socket last. */
  stop(options?: StopOptions): Promise<void>;
}
