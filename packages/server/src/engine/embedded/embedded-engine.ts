import { endTerminalProcesses } from "../../process/end-processes.js";
import { createProcessInspector } from "../../process/inspector.js";
import { EngineError, paneNotFound } from "../engine-error.js";
import { parseKey } from "../keys.js";
import { checkSpawnRequest, launchCommand, paneEnvironment } from "../launcher.js";
import {
  type Attachment,
  DEFAULT_SIZE,
  type EngineHost,
  type EngineOptions,
  type EnginePane,
  type LiveScreen,
  type PaneEngine,
  type ReadRequest,
  type SpawnRequest,
} from "../pane-engine.js";
import { StatusFiles } from "../status-files.js";
import { EmbeddedPane } from "./embedded-pane.js";

/** Panes inside the server's process. Each is a whole terminal, so there is nothing to lay out. */
export class EmbeddedEngine implements PaneEngine {
  readonly kind = "embedded";
  private readonly panes = new Map<string, EmbeddedPane>();
  private readonly closing = new Set<Promise<void>>();
  private readonly inspector = createProcessInspector();
  private readonly statusFiles: StatusFiles;
  private host: EngineHost | undefined;
  private focusedId: string | undefined;

  constructor(private readonly options: EngineOptions) {
    this.statusFiles = new StatusFiles(options.directory, (paneId, status) => {
      if (this.panes.has(paneId)) this.host?.commandEnded(paneId, status);
      return true;
    });
  }

  async start(host: EngineHost): Promise<EnginePane[]> {
    this.host = host;
    return [];
  }

  async spawn(request: SpawnRequest): Promise<EnginePane> {
    const { paneId, workspaceId, cwd, split } = request;
    if (!this.host) throw new EngineError("engine_unavailable", "the server is stopping");
    checkSpawnRequest(request);
    if (split) this.pane(split.targetPaneId);
    let pane: EmbeddedPane;
    try {
      pane = new EmbeddedPane({
        command: launchCommand(request, this.statusFiles.prepare(paneId)),
        cwd,
        env: paneEnvironment(request.env),
        size: this.options.size ?? DEFAULT_SIZE,
        onOutput: () => this.panes.has(paneId) && this.host?.output(paneId),
        onExit: (status) => this.exited(paneId, pane, status),
        onViewerChange: () => this.reportViewed(),
      });
    } catch (error) {
      throw new EngineError("spawn_failed", `cannot open a terminal: ${(error as Error).message}`);
    }
    this.panes.set(paneId, pane);
    return { paneId, workspaceId, pid: pane.pid, cwd };
  }

  async close(paneId: string): Promise<void> {
    const pane = this.panes.get(paneId);
    if (!pane) return;
    this.panes.delete(paneId);
    await this.end([pane]);
  }

  async sendText(paneId: string, text: string): Promise<void> {
    this.pane(paneId).sendText(text);
  }

  async paste(paneId: string, text: string): Promise<void> {
    this.pane(paneId).paste(text);
  }

  async sendKeys(paneId: string, keys: readonly string[]): Promise<void> {
    this.pane(paneId).sendKeys(keys.map(parseKey));
  }

  async read(paneId: string, request: ReadRequest): Promise<string> {
    return this.pane(paneId).read(request);
  }

  async screen(paneId: string): Promise<LiveScreen> {
    return this.pane(paneId).screen();
  }

  async focus(paneId: string): Promise<void> {
    this.pane(paneId);
    this.focusedId = paneId;
  }

  async attach(paneId?: string): Promise<Attachment> {
    const id =
      paneId ?? [this.focusedId ?? "", ...this.panes.keys()].find((each) => this.panes.has(each));
    if (!id) throw new EngineError("pane_not_found", "there is no pane to attach to");
    this.pane(id);
    return { kind: "stream", open: (size, sink) => this.pane(id).attach(size, sink) };
  }

  async layout(): Promise<undefined> {}

  async restoreLayout(): Promise<void> {}

  decoratePane(): void {}

  decorateWorkspace(): void {}

  async stop(): Promise<void> {
    this.host = undefined;
    this.statusFiles.close();
    const panes = [...this.panes.values()];
    this.panes.clear();
    await Promise.all([this.end(panes), ...this.closing]);
  }

  private pane(paneId: string): EmbeddedPane {
    const pane = this.panes.get(paneId);
    if (!pane) throw paneNotFound(paneId);
    return pane;
  }

  private async end(panes: readonly EmbeddedPane[]): Promise<void> {
    for (const pane of panes) pane.endViewer();
    const pids = panes.map((pane) => pane.pid);
    const ending = endTerminalProcesses(this.inspector, pids, () => {
      for (const pane of panes) pane.hangUp();
    });
    this.closing.add(ending);
    await ending.finally(() => this.closing.delete(ending));
  }

  private exited(paneId: string, pane: EmbeddedPane, status: number): void {
    if (this.panes.get(paneId) !== pane) return;
    pane.endViewer();
    this.host?.exited(paneId, { reason: "exited", status });
    this.panes.delete(paneId);
  }

  private reportViewed(): void {
    this.host?.viewed([...this.panes].filter(([, pane]) => pane.viewed).map(([id]) => id));
  }
}
