import type { Environment } from "@nagi/core";
import { ApiError } from "@nagi/protocol";
import type { Settings } from "../config/settings.js";
import { readStartedCommand } from "../conversations/started-command.js";
import type { Cover } from "../model/launch.js";
import type { ProcessInspector } from "../process/inspector.js";
import type { Asker, Engine, SpawnRequest, Terminal } from "../terminals/engine.js";
import type { PaneEnvironments } from "./environment.js";
import { guestTerminalOf, type Keep, type Pane, type Workspace } from "./pane.js";
import type { Registry } from "./registry.js";

export interface StartOptions
  extends Pick<SpawnRequest, "argv" | "notice" | "failureNotice" | "split" | "replace"> {
  /** All but Nagi's own variables. Default: what the server passes on. */
  env?: Environment;
  /** The profile that `argv` was made from. */
  cover?: Cover;
}

/** Starts, focuses and closes the terminals of Nagi's own panes, and keeps the registry in step. */
export class Panes {
  constructor(
    readonly registry: Registry,
    /** An engine that is lost is replaced, so ask each time. */
    readonly engine: () => Engine,
    readonly environments: PaneEnvironments,
    readonly inspector: ProcessInspector,
    private readonly settings: Settings,
  ) {}

  /** Starts the terminal of a pane that is in the registry. A shell follows `argv`. */
  async start(pane: Pane, { env: wanted, cover, ...options }: StartOptions): Promise<void> {
    const { argv } = options;
    const { cwd } = pane.agent.state.facts;
    const { adapters } = this.settings.catalog;
    const env = this.environments.of(pane, wanted);
    pane.agent.note({
      started: argv && { ...readStartedCommand(argv, adapters, { cwd, env }), cover },
    });
    const ids = { paneId: pane.id, workspaceId: pane.workspace.id };
    const { pid } = await this.engine().spawn({ ...options, ...ids, cwd, env, thenShell: !!argv });
    if (this.registry.has(pane)) this.watch(pane, pid);
    else await this.engine().close(pane.id);
  }

  /** Starts a pane that was just added, and tells clients of it. One that does not start is dropped. */
  async open(pane: Pane, options: StartOptions): Promise<void> {
    const { registry } = this;
    try {
      // In turn, so that a stop waits for it.
      await pane.agent.inTurn(() => this.start(pane, options));
    } catch (error) {
      registry.drop(pane);
      throw error;
    }
    if (registry.has(pane)) registry.announce(pane);
  }

  /** Gives the pane's agent the screen, keyboard and processes of a terminal that runs. */
  watch(pane: Pane, rootPid: number): void {
    const defaultEnv = (): Environment => this.environments.of(pane);
    const processes = { rootPid, inspector: this.inspector, defaultEnv };
    const terminal = this.engine().terminal(pane.id);
    pane.agent.watch({ screen: terminal, keyboard: terminal, processes });
    this.registry.publishTerminal(pane, "opened");
  }

  /** @throws ApiError for an agent whose terminal Nagi cannot reach. */
  terminal(pane: Pane): Terminal {
    return pane.guest ? guestTerminalOf(pane) : this.engine().terminal(pane.id);
  }

  async focus(pane: Pane, origin?: Asker): Promise<void> {
    if (pane.guest) {
      if (!(await guestTerminalOf(pane).focus())) {
        const message = `no terminal is attached to the tmux that ${pane.id} runs in. Run: nagi attach ${pane.id}`;
        throw new ApiError("agent_out_of_reach", message);
      }
      pane.agent.dispatch({ type: "mark", unread: false });
      return;
    }
    await this.engine().focus(pane.id, origin);
    if (this.registry.has(pane)) this.registry.focus(pane);
  }

  /** Closes panes at the user's wish, which leaves their conversations to the history. */
  async close(panes: readonly Pane[]): Promise<void> {
    for (const pane of panes) this.remove(pane);
    await Promise.all(panes.map((pane) => this.engine().close(pane.id)));
  }

  remove(pane: Pane, keep?: Keep): void {
    this.registry.close(pane, keep);
    if (pane.workspace.panes.length > 0) void this.recordLayout(pane.workspace);
  }

  /** Asks the engine how a workspace is arranged. */
  async recordLayout(workspace: Workspace): Promise<void> {
    // A workspace that is closing has no layout to give, and the last one is then as good as any.
    const layout = await this.engine()
      .layout?.(workspace.id)
      .catch(() => undefined);
    if (layout !== undefined && layout !== workspace.layout)
      this.registry.setLayout(workspace, layout);
  }
}
