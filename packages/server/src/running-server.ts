import { dropFolderOf } from "@nagi/core/host";
import type { Handlers } from "./api/handlers.js";
import { type Receive, receiveDropped } from "./api/report-methods.js";
import type { Router } from "./api/router.js";
import { readLivePanes } from "./conversations/live-file.js";
import { openElsewhere } from "./conversations/other-sessions.js";
import type { SavedSession } from "./conversations/session-format.js";
import type { OutsideWatch } from "./outside/outside-watch.js";
import type { ServerHandle, StopOptions } from "./server-handle.js";
import type { ServedSocket } from "./socket/socket-server.js";
import type { History } from "./subscribers/history.js";
import type { Saver } from "./subscribers/saver.js";
import { sleep } from "./support/clock.js";
import { takeTurns } from "./support/turns.js";
import type { EngineKind } from "./terminals/engine.js";
import { watchDirectories } from "./tracking/directory-watch.js";
import { type DropFolder, openDropFolder } from "./tracking/drop-folder.js";
import type { ReportIntake } from "./tracking/intake.js";
import type { Knowledge } from "./tracking/senses.js";
import type { Tracker } from "./tracking/tracker.js";
import { createEngineHost } from "./workspaces/engine-host.js";
import { runsConversation } from "./workspaces/occupants.js";
import type { Panes } from "./workspaces/panes.js";
import { type Restored, restore } from "./workspaces/restore.js";

/** If the engine went because the machine is shutting down, our own signal comes within this. */
const RECOVERY_DELAY_MS = 1000;

/** What has to be started, paused and stopped in the right order. */
interface Parts {
  knowledge: Knowledge;
  tracker: Tracker;
  intake: ReportIntake;
  receive: Receive;
  panes: Panes;
  outside: OutsideWatch;
  renewEngine(): Promise<void>;
  history: History;
  saver: Saver;
  socket: ServedSocket;
  socketPath: string;
  router: Router;
  handlersFor(stop: ServerHandle["stop"], restored: Restored): Handlers;
}

/** Restores the saved panes. From then on it brings them back if the engine is lost, until a stop. */
export async function runServer(parts: Parts, saved: SavedSession): Promise<ServerHandle> {
  const { knowledge, tracker, intake, panes, history, saver, socket, socketPath, router } = parts;
  const { registry } = panes;
  const { log } = knowledge;
  // A stop lets a start or a recovery finish.
  const inTurn = takeTurns();
  let drops: DropFolder | undefined;
  let stopping = false;
  let requestStop: (options: StopOptions) => void;
  const closed = new Promise<StopOptions>((resolve) => {
    requestStop = resolve;
  })
    .then(shutDown)
    .catch((error: unknown) => log.error("stopping", error))
    .then(socket.close);

  function stop(options: StopOptions = {}): Promise<void> {
    stopping = true;
    router.close();
    requestStop(options);
    return closed;
  }

  async function bringBack(saved: SavedSession): Promise<void> {
    const live = await readLivePanes(saver.files.live);
    const host = createEngineHost(panes, log, (reason) => void inTurn(() => recover(reason)));
    let restored: Restored;
    history.recall(saved.exited ?? []);
    try {
      // First, so that no pane resumes a conversation that the user has opened elsewhere.
      await parts.outside.resume();
      const survivors = await panes.engine().start(host);
      restored = await restore(panes, knowledge, {
        ...{ saved, live, survivors, socketPath, catchUp },
        record: (pane) => history.follow(pane),
        elsewhere: async (conversation) =>
          [...registry.guests.values()].find((guest) => runsConversation(guest, conversation))
            ?.id ?? openElsewhere(history.store, panes.inspector, conversation),
      });
    } catch (error) {
      await parts.outside.pause();
      stopTracking();
      await panes.engine().stop("keep");
      throw error;
    }
    await saver.resume();
    router.open({ handlers: parts.handlersFor(stop, restored), saved: () => saver.saved() });
  }

  /** Starts to read the drop folder. Resolves once what an earlier server left there is applied. */
  async function catchUp(): Promise<void> {
    let backlog: Promise<unknown>[] | undefined = [];
    drops = openDropFolder({
      dir: dropFolderOf(socketPath),
      clock: tracker.clock,
      adapters: () => knowledge.settings.catalog.adapters,
      log: (message) => log.info(message),
      onReport: (report, { cwd }) => {
        const applied = receiveDropped(parts.receive, log, report, cwd);
        // A pane that has yet to be restored publishes nothing, and its agent may have moved on.
        const pane = backlog && registry.panes.get(report.params.pane_id);
        if (pane) void pane.agent.inTurn(() => history.follow(pane));
        backlog?.push(applied);
        // During a restore nothing is saved, so the file is the only record of the event.
        return applied.then(() => saver.resumed);
      },
    });
    await Promise.all(backlog);
    backlog = undefined;
  }

  /** Every pane went at once, so they come back as after a reboot. */
  async function recover(reason: string): Promise<void> {
    log.info(`All panes were lost: ${reason}`);
    router.pause();
    await finishTracking();
    const last = await saver.pause();
    await sleep(tracker.clock, RECOVERY_DELAY_MS);
    if (stopping) return;
    try {
      for (const pane of [...registry.panes.values()]) registry.drop(pane);
      await parts.renewEngine();
      await bringBack(last);
      // Clients stayed connected, and anything may differ from what they last heard.
      for (const pane of registry.listPanes()) {
        registry.publishTerminal(pane, "replaced");
        registry.updatePane(pane);
      }
      for (const workspace of registry.workspaces) registry.updateWorkspace(workspace);
    } catch (error) {
      log.error("restoring the panes", error);
      void stop();
    }
  }

  async function shutDown({ keepPanes }: StopOptions): Promise<void> {
    await inTurn(() => drops?.drain());
    await finishTracking();
    await saver.close();
    await panes.engine().stop(keepPanes ? "keep" : "end");
    log.info("Stopped.");
  }

  /** Applies the reports under way and notices a `cd` of a moment ago, so that both are saved. */
  async function finishTracking(): Promise<void> {
    await Promise.allSettled(registry.listPanes().map(({ agent }) => agent.refresh()));
    // A pane that opened after the stop would be watched for ever, and keep the process alive.
    const opening = [...tracker.agents.values()].filter(({ watched }) => !watched);
    await Promise.allSettled(opening.map((agent) => agent.refresh()));
    await intake.routed();
    await parts.outside.pause();
    stopTracking();
  }

  function stopTracking(): void {
    drops?.close();
    drops = undefined;
    for (const agent of tracker.agents.values()) agent.stop();
  }

  await inTurn(() => bringBack(saved));
  void closed.then(watchDirectories(tracker.agents, tracker.clock));
  socket.guard({
    // The saved session may have gone with the socket.
    repaired: () => saver.rewrite(),
    superseded: () => {
      // The hooks' events and the panes in tmux are the successor's now.
      stopTracking();
      void stop({ keepPanes: true });
    },
  });
  return {
    socketPath,
    closed,
    stop,
    get engine(): EngineKind {
      return panes.engine().kind;
    },
    get notices(): string[] {
      return log.warnings;
    },
  };
}
