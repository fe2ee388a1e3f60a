import { dropFolderOf } from "@nagi/core/host";
import { ApiError } from "@nagi/protocol";
import type { Handlers } from "./api/handlers.js";
import type { Receive } from "./api/report-methods.js";
import type { Router } from "./api/router.js";
import { readLivePanes } from "./conversations/live-file.js";
import type { SavedSession } from "./conversations/session-format.js";
import type { ServerHandle, StopOptions } from "./server-handle.js";
import type { ServedSocket } from "./socket/socket-server.js";
import type { Saver } from "./subscribers/saver.js";
import { sleep } from "./support/clock.js";
import type { EngineKind } from "./terminals/engine.js";
import { watchDirectories } from "./tracking/directory-watch.js";
import { type DropFolder, openDropFolder } from "./tracking/drop-folder.js";
import type { ReportIntake } from "./tracking/intake.js";
import type { Knowledge } from "./tracking/senses.js";
import type { Tracker } from "./tracking/tracker.js";
import { createEngineHost } from "./workspaces/engine-host.js";
import type { Panes } from "./workspaces/panes.js";
import { restore } from "./workspaces/restore.js";

/** If the engine went because the machine is shutting down, our own signal comes within this. */
const RECOVERY_DELAY_MS = 1000;

/** What has to be started, paused and stopped in the right order. */
interface Parts {
  knowledge: Knowledge;
  tracker: Tracker;
  intake: ReportIntake;
  receive: Receive;
  panes: Panes;
  renewEngine(): Promise<void>;
  saver: Saver;
  socket: ServedSocket;
  router: Router;
  handlers: Handlers;
}

/** A server from the moment it has its socket: it restores, recovers and stops. */
export class RunningServer implements ServerHandle {
  readonly closed: Promise<void>;
  readonly #parts: Parts;
  #requestStop: (options: StopOptions) => void = () => undefined;
  #drops: DropFolder | undefined;
  #stopping = false;
  /** A start or a recovery, which a stop lets finish. */
  #busy: Promise<void> = Promise.resolve();

  constructor(
    readonly socketPath: string,
    parts: Parts,
  ) {
    this.#parts = parts;
    this.closed = new Promise<StopOptions>((resolve) => {
      this.#requestStop = resolve;
    })
      .then((stopOptions) => this.#shutDown(stopOptions))
      .catch((error: unknown) => parts.knowledge.log.error("stopping", error))
      .then(parts.socket.close);
  }

  get engine(): EngineKind {
    return this.#parts.panes.engine().kind;
  }

  get notices(): string[] {
    return this.#parts.knowledge.log.warnings;
  }

  async start(saved: SavedSession): Promise<void> {
    const { tracker, socket, saver } = this.#parts;
    this.#busy = this.#bringBack(saved);
    await this.#busy;
    void this.closed.then(watchDirectories(tracker.agents, tracker.clock));
    socket.guard({
      // The saved session may have gone with the socket.
      repaired: () => saver.rewrite(),
      superseded: () => {
        // The hooks' events and the panes in tmux are the successor's now.
        this.#stopTracking();
        void this.stop({ keepPanes: true });
      },
    });
  }

  stop(options: StopOptions = {}): Promise<void> {
    this.#stopping = true;
    this.#parts.router.close();
    this.#requestStop(options);
    return this.closed;
  }

  async #bringBack(saved: SavedSession): Promise<void> {
    const { knowledge, panes, saver, router, handlers } = this.#parts;
    const live = await readLivePanes(saver.files.live);
    const host = createEngineHost(panes, knowledge.log, (reason) => {
      this.#busy = this.#busy.then(() => this.#recover(reason)).catch(() => undefined);
    });
    try {
      const survivors = await panes.engine().start(host);
      const catchUp = (): Promise<void> => this.#followDrops();
      const { socketPath } = this;
      await restore(panes, knowledge, { saved, live, survivors, socketPath, catchUp });
    } catch (error) {
      this.#stopTracking();
      await panes.engine().stop("keep");
      throw error;
    }
    await saver.resume();
    router.open({ handlers, saved: () => saver.saved() });
  }

  /** Starts to read the drop folder. Resolves once what an earlier server left there is applied. */
  async #followDrops(): Promise<void> {
    const { knowledge, tracker, receive, saver } = this.#parts;
    const { settings, log } = knowledge;
    const underWay = new Set<Promise<unknown>>();
    this.#drops = openDropFolder({
      dir: dropFolderOf(this.socketPath),
      clock: tracker.clock,
      adapters: () => settings.catalog.adapters,
      log: (message) => log.info(message),
      onReport: async (report, { cwd }) => {
        const applied = receive(report, cwd).catch((error: unknown) => {
          // A hook may well outlive its pane, and has nobody to take a refusal.
          if (!(error instanceof ApiError)) log.error("applying a hook's event", error);
        });
        underWay.add(applied);
        await applied;
        underWay.delete(applied);
        // During a restore nothing is saved, so the file is the only record of the event.
        await saver.resumed;
      },
    });
    await Promise.all(underWay);
  }

  /** Every pane went at once, so they come back as after a reboot. */
  async #recover(reason: string): Promise<void> {
    const { knowledge, tracker, panes, renewEngine, saver, router } = this.#parts;
    const { registry } = panes;
    knowledge.log.info(`All panes were lost: ${reason}`);
    router.pause();
    await this.#settle();
    const saved = await saver.pause();
    await sleep(tracker.clock, RECOVERY_DELAY_MS);
    if (this.#stopping) return;
    try {
      for (const pane of [...registry.panes.values()]) registry.drop(pane);
      await renewEngine();
      await this.#bringBack(saved);
      // Clients stayed connected, and anything may differ from what they last heard.
      for (const pane of registry.listPanes()) {
        registry.publishTerminal(pane, "replaced");
        registry.updatePane(pane);
      }
      for (const workspace of registry.workspaces) registry.updateWorkspace(workspace);
    } catch (error) {
      knowledge.log.error("restoring the panes", error);
      void this.stop();
    }
  }

  async #shutDown({ keepPanes }: StopOptions): Promise<void> {
    const { knowledge, panes, saver } = this.#parts;
    panes.environments.login.close();
    await this.#busy;
    this.#drops?.drain();
    await this.#settle();
    await saver.close();
    await panes.engine().stop(keepPanes ? "keep" : "end");
    knowledge.log.info("Stopped.");
  }

  /** Applies the reports under way and notices a `cd` of a moment ago, then stops tracking. */
  async #settle(): Promise<void> {
    const { tracker, intake } = this.#parts;
    // A pane that is still opening would be watched for ever if it were not waited for.
    for (const opened of [true, false]) {
      const agents = [...tracker.agents.values()].filter(({ watched }) => watched === opened);
      await Promise.allSettled(agents.map((agent) => agent.refresh()));
    }
    await intake.routed();
    this.#stopTracking();
  }

  #stopTracking(): void {
    this.#drops?.close();
    this.#drops = undefined;
    for (const agent of this.#parts.tracker.agents.values()) agent.stop();
  }
}
