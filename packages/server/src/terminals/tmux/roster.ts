import { homedir } from "node:os";
import { endTerminalProcesses } from "../../process/end-processes.js";
import type { ProcessInspector } from "../../process/inspector.js";
import type { EngineHost, EnginePane } from "../engine.js";
import { showWindow } from "./placement.js";
import { type PaneRow, type Snapshot, tagCommands } from "./snapshot.js";
import { CONTROL_SESSION, PANES_SESSION } from "./syntax.js";
import { Terminals } from "./terminals.js";
import type { TmuxServer } from "./tmux-server.js";

export interface TmuxPane {
  info: EnginePane;
  /** tmux's ids for the pane and its window. */
  id: string;
  window: string;
}

/** The panes that the server knows, kept in step with what users and programs do in tmux. */
export class Roster {
  /** tmux's id of the current pane, as last set or reported. */
  current: string | undefined;
  readonly terminals: Terminals;
  private readonly byPaneId = new Map<string, TmuxPane>();
  private readonly byTmuxId = new Map<string, TmuxPane>();
  private layouts = new Map<string, string>();
  private viewed = "";

  /** `host` gives nothing once the engine has stopped. */
  constructor(
    private readonly server: TmuxServer,
    private readonly inspector: ProcessInspector,
    private readonly host: () => EngineHost | undefined,
  ) {
    this.terminals = new Terminals(server.client);
  }

  get(paneId: string): TmuxPane | undefined {
    return this.byPaneId.get(paneId);
  }

  paneIdOf(id: string | undefined): string | undefined {
    return this.byTmuxId.get(id ?? "")?.info.paneId;
  }

  all(): TmuxPane[] {
    return [...this.byPaneId.values()];
  }

  inWorkspace(workspaceId: string): TmuxPane[] {
    return this.all().filter(({ info }) => info.workspaceId === workspaceId);
  }

  /** It takes over from one that has the same pane id. */
  add(pane: TmuxPane): void {
    const replaced = this.get(pane.info.paneId);
    if (replaced) this.remove(replaced);
    if (replaced && this.current === replaced.id) this.current = pane.id;
    this.byPaneId.set(pane.info.paneId, pane);
    this.byTmuxId.set(pane.id, pane);
  }

  remove(pane: TmuxPane): void {
    this.byPaneId.delete(pane.info.paneId);
    this.byTmuxId.delete(pane.id);
  }

  /** Takes over the panes that an earlier server left. */
  async adopt(snapshot: Snapshot): Promise<void> {
    for (const { id, window, pid, tag, origin, status = 0 } of snapshot.panes.values()) {
      // Nobody chose to close a pane that a signal ended, so it is left for the restore.
      const killed = status > 128;
      // With no tag, that server died while starting it, and the conversation would run twice.
      if (tag ? killed : origin === "server") await this.server.killPane(id);
      else if (tag) this.add({ id, window, info: { ...tag, pid } });
    }
    this.current = snapshot.current;
    this.layouts = snapshot.layouts;
  }

  /** Tells the host what changed. Must not overlap with another call, or with a spawn. */
  async reconcile(snapshot: Snapshot): Promise<void> {
    // New panes come first, so that a workspace whose last old pane has gone lives on in them.
    for (const row of snapshot.panes.values()) {
      if (row.tag) continue;
      if (row.dead) void this.server.killPane(row.id);
      else if (row.origin === "waiting" || row.origin === "other") await this.claim(row, snapshot);
    }
    for (const pane of this.all()) this.checkAlive(pane, snapshot.panes.get(pane.id));
    this.reportAttention(snapshot);
    this.reportLayouts(snapshot);
    await this.terminals.tidy(snapshot);
  }

  private async claim({ id, window, pid, origin }: PaneRow, snapshot: Snapshot): Promise<void> {
    const { client, paneCommands } = this.server;
    if (!snapshot.heardWindows.has(window)) {
      snapshot.heardWindows.add(window);
      await client.attempt(["link-window", "-d", "-s", window, "-t", `=${CONTROL_SESSION}:`]);
    }
    if (!snapshot.shownWindows.has(window)) {
      snapshot.shownWindows.add(window);
      await showWindow(client, window);
    }
    const cwd = (await this.inspector.source.cwd(pid)) ?? homedir();
    const workspaceId = this.all().find((pane) => pane.window === window)?.info.workspaceId;
    const identity = this.host()?.claim({ workspaceId, cwd });
    if (!identity) return;

    const info = { paneId: identity.paneId, workspaceId: identity.workspaceId, pid, cwd };
    const commands = tagCommands(id, info);
    if (origin === "waiting") commands.push(...paneCommands.release(id, identity.env));
    this.add({ id, window, info });
    for (const command of commands) void client.attempt(command);
    this.host()?.created(info);
  }

  private checkAlive(pane: TmuxPane, row: PaneRow | undefined): void {
    const { paneId, pid } = pane.info;
    if (this.get(paneId) !== pane) return;
    if (!row) {
      this.remove(pane);
      this.host()?.exited(paneId, { reason: "closed" });
      // tmux only hangs up, which a program may ignore.
      endTerminalProcesses(this.inspector, [pid], () => {}).catch(() => {});
    } else if (row.status !== undefined) {
      const host = this.host();
      if (!host) return;
      host.exited(paneId, { reason: "exited", status: row.status });
      this.remove(pane);
      void this.server.killPane(pane.id);
    } else if (row.dead) {
      // A tmux built with utempter now and then misses the signal, and never collects the status.
      process.kill(this.server.pid, "SIGCHLD");
    }
  }

  private reportAttention(snapshot: Snapshot): void {
    // The focus is where a user last went, in whichever terminal.
    const moved = this.terminals.follow(snapshot);
    const id = moved?.pane ?? snapshot.current;
    if (moved && id !== snapshot.current) {
      void this.server.client.attempt(["select-window", "-t", `=${PANES_SESSION}:${moved.window}`]);
    }
    const current = this.paneIdOf(id);
    if (current && id !== this.current) {
      const isFirstPane = this.current === undefined;
      this.current = id;
      if (!isFirstPane) this.host()?.focused(current);
    }
    const viewing = snapshot.terminals.filter((terminal) => terminal.viewing);
    const viewed = [...new Set(viewing.flatMap(({ pane }) => this.paneIdOf(pane) ?? []))];
    if (viewed.join() === this.viewed) return;
    this.viewed = viewed.join();
    this.host()?.viewed(viewed);
  }

  private reportLayouts({ layouts }: Snapshot): void {
    const changed = this.all().filter(
      ({ window }) => layouts.get(window) !== this.layouts.get(window),
    );
    this.layouts = layouts;
    for (const id of new Set(changed.map(({ info }) => info.workspaceId)))
      this.host()?.layoutChanged(id);
  }
}
