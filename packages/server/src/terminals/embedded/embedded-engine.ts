import { createRequire } from "node:module";
import { endTerminalProcesses } from "../../process/end-processes.js";
import { ProcessInspector } from "../../process/inspector.js";
import { messageOf } from "../../support/server-error.js";
import {
  type Attachment,
  DEFAULT_SIZE,
  type Engine,
  type EngineHost,
  type EngineOptions,
  type EnginePane,
  type SpawnRequest,
  type Terminal,
} from "../engine.js";
import { EngineError, paneNotFound } from "../engine-error.js";
import { parseKey } from "../keys.js";
import { checkSpawnRequest, launchCommand, withoutOuterTerminal } from "../launcher.js";
import { StatusFiles } from "../status-files.js";
import type { PaneMethod, ServerCalls } from "./keeper-calls.js";
import { type Keeper, type KeeperProcess, startKeeper } from "./keeper-process.js";
import { Viewers } from "./viewers.js";

/** Panes in a child process of the server. Each is a whole terminal, so there is nothing to lay out. */
export class EmbeddedEngine implements Engine {
  readonly kind = "embedded";
  /** The first process of each pane. */
  private readonly pids = new Map<string, number>();
  private readonly opening = new Set<string>();
  private readonly closing = new Set<Promise<void>>();
  private readonly inspector = new ProcessInspector();
  private readonly viewers = new Viewers((paneIds) => this.host?.viewed(paneIds));
  private readonly statusFiles: StatusFiles;
  private readonly child: KeeperProcess;
  private host: EngineHost | undefined;

  constructor(private readonly options: EngineOptions) {
    this.statusFiles = new StatusFiles(options.directory, (paneId, status) => {
      if (this.opening.has(paneId)) return false;
      if (this.pids.has(paneId)) this.host?.commandEnded(paneId, status);
      return true;
    });
    const calls: ServerCalls = {
      output: (paneIds) => {
        for (const paneId of paneIds) if (this.pids.has(paneId)) this.host?.output(paneId);
      },
      exited: (paneId, status) => this.exited(paneId, status),
      draw: (paneId, viewerId, text) => this.viewers.draw(paneId, viewerId, text),
    };
    this.child = startKeeper(calls, (stalled) => this.host?.stalled(stalled));
  }

  async start(host: EngineHost): Promise<EnginePane[]> {
    const { keeper, ended } = this.child;
    const ptyModule = createRequire(import.meta.url).resolve("@lydell/node-pty");
    // A keeper that is gone already would be waited for until the call times out.
    const fault = await Promise.race([keeper.load(ptyModule).catch(messageOf), ended]);
    if (fault !== undefined) {
      throw new EngineError("engine_unavailable", `cannot open terminals: ${fault}`);
    }
    this.host = host;
    void ended.then((reason) => {
      if (!this.host) return;
      this.forgetAll();
      host.lost(reason);
    });
    return [];
  }

  async spawn(request: SpawnRequest): Promise<EnginePane> {
    const { paneId, workspaceId, cwd, split, replace } = request;
    const { keeper } = this.child;
    if (!this.host) throw new EngineError("engine_unavailable", "the server is stopping");
    checkSpawnRequest(request);
    if (split) this.keeperOf(split.targetPaneId);
    const replaced = replace ? [this.pidOf(paneId)] : [];
    this.opening.add(paneId);
    try {
      if (replace) await endTerminalProcesses(this.inspector, replaced, () => undefined);
      const pid = await keeper[replace ? "replace" : "open"](paneId, {
        command: launchCommand(request, this.statusFiles.prepare(paneId)),
        cwd,
        env: withoutOuterTerminal(request.env),
        size: this.options.size ?? DEFAULT_SIZE,
      });
      this.pids.set(paneId, pid);
      return { paneId, workspaceId, pid, cwd };
    } catch (error) {
      // An answer that is only late would leave a terminal that nobody knows of.
      void keeper.close(paneId);
      throw new EngineError("spawn_failed", `cannot open a terminal: ${messageOf(error)}`);
    } finally {
      this.opening.delete(paneId);
      // Its program may have ended before the answer came.
      setImmediate(() => this.host && this.statusFiles.collect());
    }
  }

  async close(paneId: string): Promise<void> {
    const pid = this.pids.get(paneId);
    if (pid === undefined) return;
    this.forget(paneId);
    await this.end(new Map([[paneId, pid]]));
  }

  terminal(paneId: string): Terminal {
    const ask = async <Result>(method: PaneMethod, ...args: unknown[]): Promise<Result> =>
      (await this.keeperOf(paneId).ask(paneId, method, ...args)) as Result;
    return {
      read: (request) => ask("read", request),
      screen: () => ask("screen"),
      onAlternateScreen: () => ask("onAlternateScreen"),
      setWorking: (working) => void this.child.keeper.tell(paneId, "setWorking", working),
      sendText: (text) => ask("sendText", text),
      type: async ({ text = "", keys = [] }) => ask("type", text, keys.map(parseKey)),
    };
  }

  async focus(paneId: string): Promise<void> {
    this.keeperOf(paneId);
  }

  async attach(paneId: string): Promise<Attachment> {
    this.keeperOf(paneId);
    return {
      kind: "stream",
      open: (size, sink) => this.viewers.attach(this.keeperOf(paneId), paneId, size, sink),
    };
  }

  async stop(): Promise<void> {
    await Promise.all([this.end(this.forgetAll()), ...this.closing]);
    this.child.kill();
    await this.child.ended;
  }

  private pidOf(paneId: string): number {
    const pid = this.pids.get(paneId);
    if (pid === undefined) throw paneNotFound(paneId);
    return pid;
  }

  private keeperOf(paneId: string): Keeper {
    this.pidOf(paneId);
    return this.child.keeper;
  }

  private forget(paneId: string): void {
    this.pids.delete(paneId);
    this.viewers.end(paneId);
  }

  /** Leaves the engine spent. @returns The panes that it had. */
  private forgetAll(): Map<string, number> {
    const pids = new Map(this.pids);
    this.host = undefined;
    this.statusFiles.close();
    for (const paneId of pids.keys()) this.forget(paneId);
    return pids;
  }

  private async end(pids: ReadonlyMap<string, number>): Promise<void> {
    const ending = endTerminalProcesses(this.inspector, [...pids.values()], () => {
      for (const paneId of pids.keys()) void this.child.keeper.close(paneId);
    });
    this.closing.add(ending);
    await ending.finally(() => this.closing.delete(ending));
  }

  private exited(paneId: string, status: number): void {
    if (!this.pids.has(paneId) || this.opening.has(paneId)) return;
    this.viewers.end(paneId);
    this.host?.exited(paneId, { reason: "exited", status });
    this.pids.delete(paneId);
    void this.child.keeper.close(paneId);
  }
}
