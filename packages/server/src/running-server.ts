import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { NagiPaths } from "@nagi/protocol";
import type { Handlers } from "./api/handlers.js";
import { createHandlers, type Router } from "./api/router.js";
import { reloadSettings } from "./config/settings.js";
import { readLivePanes } from "./conversations/live-file.js";
import type { SavedSession } from "./conversations/session-format.js";
import type { ServerHandle, ServerOptions, StopOptions } from "./server-handle.js";
import type { Services } from "./services.js";
import { guardSocket } from "./socket/guard-socket.js";
import type { ServedSocket } from "./socket/socket-server.js";
import { publishAll } from "./subscribers/client-events.js";
import type { EngineKind, PaneEngine } from "./terminals/engine.js";
import { openEngine } from "./terminals/open-engine.js";
import { watchDirectories } from "./tracking/directory-watch.js";
import type { DropFolder } from "./tracking/drop-folder.js";
import { followDrops } from "./tracking/hook-drops.js";
import { ReportIntake } from "./tracking/intake.js";
import type { Pane } from "./tracking/tracked-agent.js";
import { createEngineHost } from "./workspaces/engine-host.js";
import { restore } from "./workspaces/restore.js";

/** If the engine went because the machine is shutting down, our own signal comes within this. */
const RECOVERY_DELAY_MS = 1000;

export function liveFile(paths: NagiPaths): string {
  return join(paths.stateDir, "live.json");
}

export function engineFor(
  { config, paths, env }: Pick<Services, "config" | "paths" | "env">,
  { bindings }: ServerOptions,
): Promise<PaneEngine> {
  const directory = join(paths.stateDir, "engine");
  return openEngine({
    kind: config.server.engine,
    directory,
    env,
    prefix: config.ui.prefix,
    bindings,
  });
}

/** A server from the moment it has its socket: it restores, recovers and stops. */
export class RunningServer implements ServerHandle {
  readonly closed: Promise<void>;
  readonly #services: Services;
  readonly #options: ServerOptions;
  readonly #router: Router;
  readonly #socket: ServedSocket;
  readonly #intake: ReportIntake;
  readonly #handlers: Handlers;
  #requestStop: (options: StopOptions) => void = () => undefined;
  #endGuard: (() => Promise<void>) | undefined;
  #drops: DropFolder | undefined;
  #stopping = false;
  /** A start or a recovery, which a stop lets finish. */
  #busy: Promise<void> = Promise.resolve();

  constructor(services: Services, options: ServerOptions, router: Router, socket: ServedSocket) {
    this.#services = services;
    this.#options = options;
    this.#router = router;
    this.#socket = socket;
    this.#intake = new ReportIntake(services);
    this.#handlers = createHandlers(services, this.#intake, {
      version: options.version,
      reload: () => reloadSettings(services, options.adapters),
      stop: (keepPanes) => void this.stop({ keepPanes }),
    });
    this.closed = new Promise<StopOptions>((resolve) => {
      this.#requestStop = resolve;
    })
      .then((stopOptions) => this.#shutDown(stopOptions))
      .catch((error: unknown) => services.log.error("stopping", error))
      .then(() => this.#endGuard?.())
      .then(socket.close);
  }

  get socketPath(): string {
    return this.#services.paths.socketPath;
  }

  get engine(): EngineKind {
    return this.#services.engine.kind;
  }

  get notices(): string[] {
    return this.#services.log.warnings;
  }

  async start(saved: SavedSession): Promise<void> {
    const { log, registry } = this.#services;
    this.#busy = this.#bringBack(saved);
    await this.#busy;
    void this.closed.then(watchDirectories(this.#services));
    this.#endGuard = guardSocket(this.#services, this.#socket.claim, () => {
      // The hooks' events and the panes in tmux are the successor's now.
      this.#freezePanes();
      void this.stop({ keepPanes: true });
    });
    log.info(
      `Nagi ${this.#options.version} is listening on ${this.socketPath} (pid ${process.pid}, ${this.engine} engine, ${registry.panes.size} panes).`,
    );
  }

  stop(options: StopOptions = {}): Promise<void> {
    this.#stopping = true;
    this.#router.close();
    this.#requestStop(options);
    return this.closed;
  }

  async #bringBack(saved: SavedSession): Promise<void> {
    const services = this.#services;
    const live = await readLivePanes(liveFile(services.paths));
    const host = createEngineHost(services, (reason) => {
      this.#busy = this.#busy.then(() => this.#recover(reason)).catch(() => undefined);
    });
    try {
      const survivors = await services.engine.start(host);
      const catchUp = async (): Promise<void> => {
        this.#drops = await followDrops(services, this.#intake);
      };
      await restore(services, { saved, live, survivors, catchUp });
    } catch (error) {
      this.#freezePanes();
      await services.engine.stop("keep");
      throw error;
    }
    await services.saver.resume();
    this.#router.open(this.#handlers);
  }

  /** Every pane went at once, so they come back as after a reboot. */
  async #recover(reason: string): Promise<void> {
    const services = this.#services;
    const { log, registry, saver } = services;
    log.info(`All panes were lost: ${reason}`);
    this.#router.pause();
    await this.#settle();
    this.#freezePanes();
    const saved = await saver.pause();
    await sleep(RECOVERY_DELAY_MS);
    if (this.#stopping) return;
    try {
      for (const pane of [...registry.panes.values()]) registry.removePane(pane);
      services.engine = await engineFor(services, this.#options);
      await this.#bringBack(saved);
      publishAll(services);
    } catch (error) {
      log.error("restoring the panes", error);
      void this.stop();
    }
  }

  async #shutDown({ keepPanes }: StopOptions): Promise<void> {
    const { saver, log, login } = this.#services;
    login.close();
    await this.#busy;
    this.#drops?.drain();
    await this.#settle();
    this.#freezePanes();
    await saver.close();
    await this.#services.engine.stop(keepPanes ? "keep" : "end");
    log.info("Stopped.");
  }

  /** Applies the reports under way, and notices a `cd` of a moment ago, so that both are saved. */
  async #settle(): Promise<void> {
    const { registry } = this.#services;
    const look = (pane: Pane): Promise<void> => pane.inTurn(() => pane.watcher?.look());
    await Promise.allSettled(registry.listPanes().map(look));
    // A pane that opened after the freeze would be watched for ever, and keep the process alive.
    await Promise.allSettled([...registry.panes.values()].filter(({ pid }) => pid === 0).map(look));
    await this.#intake.routed();
  }

  #freezePanes(): void {
    this.#drops?.close();
    this.#drops = undefined;
    for (const pane of this.#services.registry.panes.values()) pane.freeze();
  }
}
