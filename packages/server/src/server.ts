import { join } from "node:path";
import { dropFolderOf } from "@nagi/core/host";
import { resolvePaths } from "@nagi/protocol";
import { Router } from "./api/router.js";
import { ConfigError } from "./config/index.js";
import { loadSettings } from "./config/settings.js";
import { loadSession } from "./conversations/session-file.js";
import { createProcessInspector } from "./process/inspector.js";
import { engineFor, liveFile, RunningServer } from "./running-server.js";
import type { ServerHandle, ServerOptions } from "./server-handle.js";
import type { Services } from "./services.js";
import { type ServedSocket, serveSocket } from "./socket/socket-server.js";
import { EventHub } from "./subscribers/event-hub.js";
import { Saver } from "./subscribers/saver.js";
import { prepareFolders } from "./support/folders.js";
import { Log } from "./support/log.js";
import { messageOf, ServerError } from "./support/server-error.js";
import { Login } from "./workspaces/login.js";
import { Registry } from "./workspaces/registry.js";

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
  let socket: ServedSocket | undefined;
  try {
    prepareFolders(paths);
    const settings = await loadSettings(options.adapters, { paths, env, log });
    socket = await serveSocket(paths, router, log);
    const { claim } = socket;
    const owned = (): boolean => claim.check() !== "superseded";
    const { saved, file } = await loadSession(paths.sessionFile, log);
    const registry = new Registry();
    const login = new Login(join(paths.stateDir, "ssh-agent"), log);
    login.note(env);
    const services: Services = {
      ...settings,
      paths,
      env,
      log,
      registry,
      login,
      dropDir: dropFolderOf(paths.socketPath),
      inspector: createProcessInspector(),
      events: new EventHub(),
      saver: new Saver(registry, { session: file, live: liveFile(paths), owned }, log),
      engine: await engineFor({ ...settings, paths, env }, options),
    };
    const server = new RunningServer(services, options, router, socket);
    await server.start(saved);
    return server;
  } catch (error) {
    router.close();
    await socket?.close();
    if (error instanceof ServerError || error instanceof ConfigError) throw error;
    log.error("starting", error);
    throw new ServerError(
      "cannot_start",
      `Cannot start the server: ${messageOf(error)}`,
      `See ${paths.logFile} for details.`,
    );
  }
}
