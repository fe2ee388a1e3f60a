import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { dropFolderOf, type Environment, type IntegrationAdapter } from "@nagi/core";
import { type NagiPaths, resolvePaths } from "@nagi/protocol";
import type { Handlers } from "./api/handlers.js";
import { createHandlers, Router } from "./api/router.js";
import { ConfigError } from "./config/index.js";
import { openEngine } from "./engine/open-engine.js";
import type { EngineKind, KeyBinding, PaneEngine } from "./engine/pane-engine.js";
import { Log } from "./log.js";
import { createEngineHost } from "./panes/engine-host.js";
import { EventHub } from "./panes/event-hub.js";
import { publishPane } from "./panes/publish.js";
import { Registry } from "./panes/registry.js";
import { createProcessInspector } from "./process/inspector.js";
import { ReportIntake } from "./reports/intake.js";
import { messageOf, ServerError } from "./server-error.js";
import type { Services } from "./services.js";
import type { SavedSession } from "./session/format.js";
import { readLivePanes } from "./session/live-file.js";
import { restore } from "./session/restore.js";
import { Saver } from "./session/saver.js";
import { loadSession } from "./session/session-file.js";
import { loadSettings, reloadSettings } from "./settings.js";
import { serveSocket } from "./socket/socket-server.js";

/** If the engine went because the machine is shutting down, our own signal comes within this. */
const RECOVERY_DELAY_MS = 1000;

export interface ServerOptions {
  /** The agents to know. The server has none of its own. */
  adapters: readonly IntegrationAdapter[];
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

/**
 * Starts a server in this process. It resolves once the socket answers and the saved panes are
 * back. Signals are the caller's to handle.
 * @throws ServerError or ConfigError, each with a `fix`.
 */
export async function startServer(options: ServerOptions): Promise<ServerHandle> {
  const env = options.env ?? process.env;
  const paths = options.paths ?? resolvePaths({ env });
  const log = new Log(paths.logFile, options.onLog);
  const router = new Router(log);
  let closeSocket: (() => Promise<void>) | undefined;
  try {
    await mkdir(paths.stateDir, { recursive: true, mode: 0o700 });
    const settings = await loadSettings(options.adapters, paths, log);
    closeSocket = await serveSocket(paths, router, log);
    const { saved, file } = await loadSession(paths.sessionFile, log);
    const registry = new Registry();
    const services: Services = {
      ...settings,
      paths,
      env,
      log,
      registry,
      dropDir: dropFolderOf(paths.socketPath),
      inspector: createProcessInspector(),
      events: new EventHub(),
      saver: new Saver(registry, { session: file, live: liveFile(paths) }, log),
      engine: await engineFor({ ...settings, paths, env }, options),
    };
    const server = new RunningServer(services, options, router, closeSocket);
    await server.start(saved);
    return server;
  } catch (error) {
    router.close();
    await closeSocket?.();
    if (error instanceof ServerError || error instanceof ConfigError) throw error;
    log.error("starting", error);
    throw new ServerError(
      "cannot_start",
      `Cannot start the server: ${messageOf(error)}`,
      `See ${paths.logFile} for details.`,
    );
  }
}

function liveFile(paths: NagiPaths): string {
  return join(paths.stateDir, "live.json");
}

function engineFor(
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

class RunningServer implements ServerHandle {
  readonly closed: Promise<void>;
  readonly #services: Services;
  readonly #options: ServerOptions;
  readonly #router: Router;
  readonly #intake: ReportIntake;
  readonly #handlers: Handlers;
  #requestStop: (options: StopOptions) => void = () => undefined;
  #stopping = false;
  /** A start or a recovery, which a stop lets finish. */
  #busy: Promise<void> = Promise.resolve();

  constructor(
    services: Services,
    options: ServerOptions,
    router: Router,
    closeSocket: () => Promise<void>,
  ) {
    this.#services = services;
    this.#options = options;
    this.#router = router;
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
      .then(closeSocket);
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
      await restore(services, { saved, live, survivors });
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
    this.#freezePanes();
    const saved = await saver.pause();
    await sleep(RECOVERY_DELAY_MS);
    if (this.#stopping) return;
    try {
      for (const pane of [...registry.panes.values()]) registry.removePane(pane);
      services.engine = await engineFor(services, this.#options);
      await this.#bringBack(saved);
      for (const pane of registry.listPanes()) publishPane(services, pane);
    } catch (error) {
      log.error("restoring the panes", error);
      void this.stop();
    }
  }

  async #shutDown({ keepPanes }: StopOptions): Promise<void> {
    const { registry, saver, log } = this.#services;
    await this.#busy;
    // Reports under way are applied, and a `cd` of a moment ago is saved.
    await Promise.allSettled(
      registry.listPanes().map((pane) => pane.inTurn(() => pane.watcher?.look())),
    );
    this.#freezePanes();
    await saver.close();
    await this.#services.engine.stop(keepPanes ? "keep" : "end");
    log.info("Stopped.");
  }

  #freezePanes(): void {
    for (const pane of this.#services.registry.panes.values()) pane.freeze();
  }
}
