import type { Environment } from "@nagi/core";
import { dropFolderOf } from "@nagi/core/host";
import { ApiError, type NagiPaths } from "@nagi/protocol";
import type { Settings } from "../config/settings.js";
import { plainText } from "../support/plain-text.js";
import { hasLogin, type Login } from "./login.js";
import type { Pane } from "./pane.js";

export type Variables = Readonly<Record<string, string>>;

/** What a server or a caller inside a pane would pass on. */
const STALE = [
  "NAGI_AGENT",
  "NAGI_SESSION",
  "NAGI_PANE_ID",
  "NAGI_TAB_ID",
  "NAGI_WORKSPACE_ID",
  "NAGI_DROP_DIR",
];

export function checkVariables(variables: Variables = {}): void {
  for (const [name, value] of Object.entries(variables)) {
    if (name === "" || /[=\0]/.test(name) || value.includes("\0")) {
      throw new ApiError(
        "invalid_env",
        `cannot set "${plainText(name)}": a name must not be empty or hold "=", and neither name nor value may hold NUL`,
      );
    }
  }
}

/** Decides which variables a new pane gets. */
export class PaneEnvironments {
  constructor(
    private readonly env: Environment,
    private readonly paths: NagiPaths,
    private readonly settings: Settings,
    readonly login: Login,
  ) {}

  /**
   * What a pane inherits from the server, or from the caller of its command, less what belongs to
   * that one's own pane, agent and login.
   */
  inherited(caller?: Variables): Environment {
    const { catalog, config } = this.settings;
    const facts = catalog.adapters.map((adapter) => adapter.process);
    // An agent that finds its own markers takes itself for a child, and may save no transcript.
    const scrubbed = new Set([
      ...STALE,
      ...facts.flatMap(({ childMarkers }) => childMarkers ?? []),
    ]);
    const source = caller ?? this.env;
    const callingAgents = facts.filter(({ childMarkers }) =>
      childMarkers?.some((name) => name in source),
    );
    const inherited = Object.entries(source).filter(
      ([name, value]) =>
        !scrubbed.has(name) && !callingAgents.some(({ toolEnv }) => toolEnv?.[name] === value),
    );
    // A caller that has no SSH agent or display gives its command none.
    const hasNone = caller && !this.#isInPane(caller) && !hasLogin(caller);
    return {
      SHELL: this.env.SHELL,
      ...Object.fromEntries(inherited),
      ...(!hasNone && this.login.variablesFor(source)),
      ...Object.fromEntries(facts.flatMap(({ paneEnv }) => Object.entries(paneEnv ?? {}))),
      ...(config.server.shell !== undefined && { SHELL: config.server.shell }),
    };
  }

  /** Lets new panes follow a caller's login. One in a pane has a copy of an older login. */
  followLogin(caller: Variables | undefined): void {
    if (caller && !this.#isInPane(caller) && hasLogin(caller)) this.login.note(caller);
  }

  /** A pane's whole environment. Its Nagi variables beat those that the caller set or unset. */
  of(pane: Pane, wanted = this.inherited()): Environment {
    const { session, socketPath } = this.paths;
    return {
      ...wanted,
      PWD: pane.agent.state.facts.cwd,
      ...(session !== undefined && { NAGI_SESSION: session }),
      NAGI_ENV: "1",
      NAGI_SOCKET_PATH: socketPath,
      NAGI_WORKSPACE_ID: pane.workspace.id,
      NAGI_TAB_ID: pane.workspace.tabId,
      NAGI_PANE_ID: pane.id,
      NAGI_DROP_DIR: dropFolderOf(socketPath),
      NAGI_NODE: process.execPath,
    };
  }

  #isInPane({ NAGI_PANE_ID, NAGI_SOCKET_PATH }: Variables): boolean {
    return NAGI_PANE_ID !== undefined && NAGI_SOCKET_PATH === this.paths.socketPath;
  }
}
