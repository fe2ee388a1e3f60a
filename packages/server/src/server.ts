import { join } from "node:path";
import { resolvePaths } from "@nagi/protocol";
import { agentMethods } from "./api/agent-methods.js";
import { attachMethods } from "./api/attach-methods.js";
import { eventMethods } from "./api/event-methods.js";
import { forwardToHosts } from "./api/forward.js";
import type { Handlers } from "./api/handlers.js";
import { historyMethods } from "./api/history-methods.js";
import { hostMethods } from "./api/host-methods.js";
import { paneMethods } from "./api/pane-methods.js";
import { receiveDropped, receiver, reportMethods } from "./api/report-methods.js";
import { Router } from "./api/router.js";
import { serverMethods } from "./api/server-methods.js";
import { findTarget } from "./api/target.js";
import { workspaceMethods } from "./api/workspace-methods.js";
import { ConfigError } from "./config/index.js";
import { loadSettings } from "./config/settings.js";
import { HistoryStore } from "./conversations/history-store.js";
import { loadSession } from "./conversations/session-file.js";
import { Hosts } from "./hosts/hosts.js";
import { OutsideWatch } from "./outside/outside-watch.js";
import { ProcessInspector } from "./process/inspector.js";
import { writePidFile } from "./process/pid-file.js";
import { runServer } from "./running-server.js";
import type { ServerHandle, ServerOptions } from "./server-handle.js";
import { type ServedSocket, serveSocket } from "./socket/socket-server.js";
import { updateBorders } from "./subscribers/borders.js";
import { ClientEvents } from "./subscribers/client-events.js";
import { History } from "./subscribers/history.js";
import { notifier } from "./subscribers/notifications.js";
import { Saver } from "./subscribers/saver.js";
import { systemClock } from "./support/clock.js";
import { prepareFolders, stateFiles } from "./support/folders.js";
import { Log } from "./support/log.js";
import { messageOf, ServerError } from "./support/server-error.js";
import type { Engine } from "./terminals/engine.js";
import { openEngine } from "./terminals/open-engine.js";
import { ReportIntake } from "./tracking/intake.js";
import { Tracker } from "./tracking/tracker.js";
import { PaneEnvironments } from "./workspaces/environment.js";
import { Login } from "./workspaces/login.js";
import { Panes } from "./workspaces/panes.js";
import { Registry } from "./workspaces/registry.js";
import type { Restored } from "./workspaces/restore.js";

/**
 * Starts a server in this process. It resolves once the socket answers and the saved panes are
 * back. Signals are the caller's to handle.
 * @throws ServerError or ConfigError, each with a `fix`.
 */
export function startServer(options: ServerOptions): Promise<ServerHandle> {
  return buildServer(options);
}

/** Builds the parts, and hands each what it needs. A test may bring its own time and terminals. */
export async function buildServer(
  options: ServerOptions,
  { clock = systemClock, inspector = new ProcessInspector(), open = openEngine } = {},
): Promise<ServerHandle> {
  const { adapters, version, bindings, env = process.env, paths = resolvePaths({ env }) } = options;
  const { socketPath, stateDir } = paths;
  const { engine: directory, live, pid: pidFile } = stateFiles(paths);
  const log = new Log(paths.logFile, options.onLog);
  const router = new Router(log);
  let socket: ServedSocket | undefined;
  try {
    prepareFolders(paths);
    const settings = await loadSettings(adapters, paths, env, log);
    socket = await serveSocket(paths, router, clock, log);
    // It serves only to kill a server that hangs, so a full disk must not stop the start.
    await writePidFile(pidFile, inspector).catch((error) => log.error("noting the pid", error));
    const { saved, file: session } = await loadSession(paths.sessionFile, log);
    let engine: Engine;
    const renewEngine = async (): Promise<void> => {
      const { server, ui } = settings.config;
      engine = await open({ kind: server.engine, directory, env, prefix: ui.prefix, bindings });
    };
    await renewEngine();

    const knowledge = { settings, env, log };
    const tracker = new Tracker(clock, knowledge);
    const intake = new ReportIntake(tracker, knowledge, (...from) =>
      outside.lookups.senderOf(...from),
    );
    const registry = new Registry(tracker);
    const login = new Login(join(stateDir, "ssh-agent"), clock, log);
    login.note(env);
    const environments = new PaneEnvironments(env, paths, settings, login);
    const panes = new Panes(registry, () => engine, environments, inspector, settings);

    const files = { session, live, owned: socket.owned };
    const store = new HistoryStore(paths, (topic, text) => log.warn(`history:${topic}`, text));
    const history = new History(store, knowledge);
    const saver = new Saver(registry, history, files, clock, log);
    const events = new ClientEvents(registry, settings);
    const notify = notifier(knowledge, socketPath, (data) => events.send(data));
    const receive = receiver(intake, saver);
    const outside: OutsideWatch = new OutsideWatch({
      ...{ paths, registry, tracker, inspector, knowledge, owned: socket.owned },
      onReport: (report, { cwd }) => receiveDropped(receive, log, report, cwd),
      offer: (conversations) => history.offer(conversations, inspector),
    });
    // In this order, clients hear of a status, then of its pane, and then get the notification.
    tracker.changes.subscribe((change) => events.agentChanged(change));
    tracker.changes.subscribe((change) => registry.follow(change));
    tracker.changes.subscribe((change) =>
      notify.agentChanged(change, registry.findRow(change.agent.id)),
    );
    tracker.changes.subscribe((change) =>
      history.agentChanged(change, registry.findRow(change.agent.id)),
    );
    tracker.changes.subscribe((change) => saver.agentChanged(change, engine.kind === "tmux"));
    tracker.changes.subscribe((change) => outside.agentChanged(change));
    registry.changes.subscribe((change) => outside.workspaceChanged(change));
    registry.changes.subscribe((change) => updateBorders(change, engine, registry, settings));
    registry.changes.subscribe((change) => events.workspaceChanged(change));
    registry.changes.subscribe((change) => history.workspaceChanged(change));
    registry.changes.subscribe((change) => saver.workspaceChanged(change));
    history.changes.subscribe(() => saver.historyChanged());
    history.changes.subscribe(
      (what) => what === "left" && events.send({ type: "history_changed" }),
    );

    const startedAt = clock.wall();
    const hosts = new Hosts(clock, {
      env: () => ({ ...env, ...login.variablesFor(env) }),
      isThisServer: ({ pid, started_at_ms }) => pid === process.pid && started_at_ms === startedAt,
    });
    hosts.changes.subscribe((change) => {
      if (change.type === "notified") notify.hostNotified(change.notification, change.agent);
      else events.send(change);
    });
    // If every session had links, each notification would come several times.
    const linkHosts = (): void => hosts.set((!paths.session && settings.config.hosts) || {});
    settings.reloads.subscribe(linkHosts);

    const ownHandlers = (stop: ServerHandle["stop"], restored: Restored): Handlers => ({
      ...serverMethods(panes, knowledge, outside, {
        version,
        socketPath,
        startedAt,
        restored,
        stop,
      }),
      ...workspaceMethods(panes, knowledge),
      ...paneMethods(panes, knowledge),
      ...attachMethods(panes, settings),
      ...reportMethods(receive, registry, saver, settings),
      ...agentMethods(panes, knowledge),
      ...historyMethods(panes, history, saver, knowledge),
      ...hostMethods(hosts, environments, clock),
      ...eventMethods(registry, events, clock),
    });
    const isLocal = (target: string): boolean => !!findTarget(registry, settings.catalog, target);
    const handlersFor: typeof ownHandlers = (stop, restored) => {
      linkHosts();
      return forwardToHosts(ownHandlers(stop, restored), hosts, isLocal, clock);
    };
    const parts = { knowledge, tracker, intake, receive, panes, history, saver, socket, router };
    const server = await runServer(
      { ...parts, outside, socketPath, renewEngine, handlersFor },
      saved,
    );
    void server.closed.then(() => login.close());
    void server.closed.then(() => hosts.close());
    log.info(
      `Nagi ${version} is listening on ${socketPath} (pid ${process.pid}, ${server.engine} engine, ${registry.panes.size} panes).`,
    );
    return server;
  } catch (error) {
    router.close();
    await socket?.close();
    if (error instanceof ServerError || error instanceof ConfigError) throw error;
    log.error("starting", error);
    const cause = `Cannot start the server: ${messageOf(error)}`;
    throw new ServerError("cannot_start", cause, `See ${paths.logFile} for details.`);
  }
}
