import { endTerminalProcesses } from "../../process/end-processes.js";
import type {
  Asker,
  Attachment,
  AttachOptions,
  Engine,
  EngineHost,
  EngineOptions,
  EnginePane,
  PaneDecoration,
  SpawnRequest,
  Terminal,
  WorkspaceDecoration,
} from "../engine.js";
import { EngineError } from "../engine-error.js";
import { checkSpawnRequest, launchCommand } from "../launcher.js";
import { StatusFiles } from "../status-files.js";
import { TmuxRefusal } from "./control-client.js";
import { applyLayout, saveLayout } from "./layout.js";
import { tmuxTerminal } from "./pane-io.js";
import { type Placed, Placement } from "./placement.js";
import type { TmuxPane } from "./roster.js";
import { type TerminalRow, tagCommands, takeSnapshot } from "./snapshot.js";
import { PANES_SESSION } from "./syntax.js";
import { TmuxLink } from "./tmux-link.js";
import type { TmuxProgram } from "./tmux-program.js";
import { attachCommand } from "./views.js";

/** Panes in a private tmux server, one window for each workspace. They outlive this process. */
export class TmuxEngine implements Engine {
  readonly kind = "tmux";
  private readonly statusFiles: StatusFiles;
  private readonly closing = new Set<Promise<void>>();
  private connected: TmuxLink | undefined;
  /** The panes that are being spawned. Any other that the roster lacks has gone. */
  private readonly starting = new Set<string>();
  private stopping: Promise<void> | undefined;

  constructor(
    private readonly tmux: TmuxProgram,
    private readonly options: EngineOptions,
  ) {
    this.statusFiles = new StatusFiles(options.directory, (paneId, status) => {
      const host = this.connected?.host;
      if (!host || this.starting.has(paneId)) return false;
      if (this.link.roster.get(paneId)) host.commandEnded(paneId, status);
      return true;
    });
  }

  async start(host: EngineHost): Promise<EnginePane[]> {
    const link = await TmuxLink.open(this.tmux, this.options);
    this.connected = link;
    this.statusFiles.watch();
    void link.server.client.closed.then(() => this.statusFiles.close());
    setImmediate(() => {
      link.reportTo(host);
      this.statusFiles.collect();
    });
    return link.roster.all().map((pane) => pane.info);
  }

  async spawn(request: SpawnRequest): Promise<EnginePane> {
    checkSpawnRequest(request);
    const { paneId, workspaceId, cwd } = request;
    const { server, roster } = this.link;
    this.starting.add(paneId);
    return this.link.inTurn(async () => {
      const { id, window, pid } = await this.place(request).catch((error: unknown) => {
        this.starting.delete(paneId);
        if (!(error instanceof TmuxRefusal)) throw error;
        throw new EngineError("spawn_failed", `tmux cannot start the pane: ${error.message}`);
      });
      const info = { paneId, workspaceId, pid, cwd };
      await Promise.all(tagCommands(id, info).map((command) => server.client.attempt(command)));
      roster.add({ id, window, info });
      this.starting.delete(paneId);
      // The program may have printed, or ended, before it was known as this pane.
      setImmediate(() => {
        if (roster.get(paneId)) this.link.host?.output(paneId);
        this.statusFiles.collect();
      });
      return info;
    });
  }

  async close(paneId: string): Promise<void> {
    const { server, roster } = this.link;
    const pane = roster.get(paneId);
    if (!pane) return;
    roster.remove(pane);
    const hangUp = (): unknown => server.killPane(pane.id);
    const ending = endTerminalProcesses(this.link.inspector, [pane.info.pid], hangUp);
    this.closing.add(ending);
    await ending.finally(() => this.closing.delete(ending));
  }

  terminal(paneId: string): Terminal {
    return tmuxTerminal(this.link, paneId);
  }

  async focus(paneId: string, origin?: Asker): Promise<void> {
    await this.link.inTurnOn(paneId, async (pane) =>
      this.makeCurrent(pane, await this.asking(origin)),
    );
  }

  async paneInFront(origin?: Asker): Promise<string | undefined> {
    const terminal = await this.link.inTurn(() => this.asking(origin));
    return this.link.roster.paneIdOf(terminal?.pane);
  }

  attach(paneId: string, options: AttachOptions = {}): Promise<Attachment> {
    const { server } = this.link;
    return this.link.inTurnOn(paneId, async (pane) => {
      await this.makeCurrent(pane);
      await server.ensureSocket();
      return { kind: "command", argv: attachCommand(server.command, paneId, pane.window, options) };
    });
  }

  async layout(workspaceId: string): Promise<string | undefined> {
    const { server, roster } = this.link;
    return saveLayout(server.client, roster.inWorkspace(workspaceId)).catch(() => undefined);
  }

  restoreLayout(workspaceId: string, layout: string): Promise<void> {
    const { server, roster, inTurn } = this.link;
    return inTurn(() => applyLayout(server.client, roster.inWorkspace(workspaceId), layout));
  }

  decoratePane(paneId: string, decoration: PaneDecoration): void {
    this.connected?.decorations.setPane(paneId, decoration);
  }

  decorateWorkspace(workspaceId: string, decoration: WorkspaceDecoration): void {
    this.connected?.decorations.setWorkspace(workspaceId, decoration);
  }

  setPrefix(prefix: string): Promise<void> {
    return this.link.server.setPrefix(prefix);
  }

  async stop(panes: "end" | "keep"): Promise<void> {
    this.statusFiles.close();
    this.stopping ??= this.connected?.close(panes);
    await Promise.all([this.stopping, ...this.closing]);
  }

  private get link(): TmuxLink {
    if (!this.connected) throw new EngineError("engine_unavailable", "tmux is still starting");
    return this.connected;
  }

  private async place(request: SpawnRequest): Promise<Placed> {
    const { server, roster } = this.link;
    if (this.stopping) throw new EngineError("engine_unavailable", "the server is stopping");
    const { paneId, workspaceId, cwd, env, split } = request;
    const replaced = request.replace ? await this.vacate(paneId) : undefined;
    const command = launchCommand(request, this.statusFiles.prepare(paneId));
    const launch = server.paneCommands.spawnArguments(env, command);
    const placement = new Placement(server.client, cwd, launch);
    if (replaced) return placement.replace(replaced);
    if (split) return this.link.on(split.targetPaneId, ({ id }) => placement.split(id, split));
    const [sibling] = roster.inWorkspace(workspaceId);
    return sibling ? placement.addTo(sibling.window) : placement.newWindow();
  }

  /** Ends what runs in a pane, which tmux keeps meanwhile. */
  private vacate(paneId: string): Promise<TmuxPane> {
    return this.link.on(paneId, async (pane) => {
      await endTerminalProcesses(this.link.inspector, [pane.info.pid], () => undefined);
      return pane;
    });
  }

  private async asking({ view, pane = "" }: Asker = {}): Promise<TerminalRow | undefined> {
    const { server, roster } = this.link;
    const snapshot = await takeSnapshot(server.client);
    return snapshot && roster.terminals.asking(snapshot, view, roster.get(pane)?.id);
  }

  private async makeCurrent({ id, window }: TmuxPane, terminal?: TerminalRow): Promise<void> {
    const { server, roster } = this.link;
    await server.client.runAll([
      ["select-pane", "-t", id],
      ["select-window", "-t", `=${PANES_SESSION}:${window}`],
    ]);
    await roster.terminals.move(terminal, window, id);
    roster.current = id;
  }
}
