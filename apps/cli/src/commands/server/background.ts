import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import {
  ConnectionError,
  NagiClient,
  type NagiPaths,
  type ServerInfo,
} from "@nagi/protocol/client";
import { CliError } from "../../output/failure.js";

/** Bounds a start or a stop, with room for hundreds of panes. */
const PATIENCE_MS = 30_000;
const POLL_MS = 20;
/** How long a rival gets to open the socket before we try again ourselves. */
const RIVAL_MS = 2000;

/** The one message that a background server sends to the command that started it. */
export type StartOutcome = { ready: true } | { ready: false; message: string; code?: string };

export interface RunningServer {
  info: ServerInfo;
  /** False if it was running already, or another command got there first. */
  started: boolean;
}

/** What the server says of itself; `undefined` when there is none. */
async function findServer({ socketPath }: NagiPaths): Promise<ServerInfo | undefined> {
  try {
    // A server that is still bringing panes back answers once it is done.
    const client = new NagiClient({ socketPath, timeoutMs: PATIENCE_MS });
    return (await client.request("server.info", {})).server;
  } catch (error) {
    if (isServerGone(error)) return undefined;
    throw error;
  }
}

/** Starts a server in the background unless one runs. Any number of callers may race. */
export async function ensureServer(paths: NagiPaths): Promise<RunningServer> {
  const running = await findServer(paths);
  return running ? { info: running, started: false } : launch(paths, []);
}

/**
 * The new server stops the old one itself: this command may be running in one of the panes that
 * end, and a faulty config.toml is then found while the old server still runs.
 */
export function replaceServer(paths: NagiPaths): Promise<RunningServer> {
  return launch(paths, ["--replace"]);
}

/** Resolves once the session is saved and the socket is free; to false if no server was running. */
export async function stopServer(
  paths: NagiPaths,
  { keepPanes }: { keepPanes: boolean },
): Promise<boolean> {
  const { socketPath } = paths;
  const connection = new NagiClient({ socketPath }).connect();
  try {
    await connection.request("server.stop", { keep_panes: keepPanes });
  } catch (error) {
    if (!isServerGone(error)) throw error;
    if ((error as ConnectionError).code === "no_server") return false;
  } finally {
    connection.close();
  }
  if (await poll(() => isSocketFree(socketPath), PATIENCE_MS)) return true;
  throw new CliError(
    `The server did not stop within ${PATIENCE_MS / 1000} s. See ${paths.logFile}.`,
  );
}

async function launch(paths: NagiPaths, flags: string[]): Promise<RunningServer> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let outcome = await spawnServer(paths, flags); ; outcome = await spawnServer(paths, [])) {
    if (!outcome.ready && (outcome.code !== "already_running" || performance.now() > deadline)) {
      throw new CliError(outcome.message);
    }
    // The rival that holds the socket may be starting, or on its way out.
    const info = await poll(() => findServer(paths), RIVAL_MS);
    if (info) return { info, started: outcome.ready };
    if (outcome.ready) {
      throw new CliError(`The server stopped right after it started. See ${paths.logFile}.`);
    }
  }
}

function openLog({ stateDir, logFile }: NagiPaths): number | "ignore" {
  try {
    mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    return openSync(logFile, "a", 0o600);
  } catch {
    // The server meets the same fault, and says what to do.
    return "ignore";
  }
}

function spawnServer(paths: NagiPaths, flags: string[]): Promise<StartOutcome> {
  // The server writes its own log; this catches what Node prints if it crashes.
  const log = openLog(paths);
  const entry = process.argv[1] as string;
  // Left alone, V8 takes 48 MB for short-lived objects over a busy day.
  const node = ["--max-semi-space-size=4", entry];
  const child = spawn(process.execPath, [...node, "server", "--background", ...flags], {
    // Holding the caller's directory would keep its disk from being unmounted.
    cwd: "/",
    env: {
      ...process.env,
      NAGI_SOCKET_PATH: paths.socketPath,
      NAGI_SESSION: paths.session,
      ...(process.env.NAGI_CONFIG_PATH && { NAGI_CONFIG_PATH: paths.configFile }),
    },
    detached: true,
    stdio: ["ignore", "ignore", log, "ipc"],
  });
  if (log !== "ignore") closeSync(log);

  let timer: NodeJS.Timeout;
  return new Promise<StartOutcome>((resolve, reject) => {
    const fail = (message: string): void =>
      resolve({ ready: false, message: `${message} See ${paths.logFile}.` });
    timer = setTimeout(
      fail,
      PATIENCE_MS,
      `The server (pid ${child.pid}) is not ready after ${PATIENCE_MS / 1000} s.`,
    );
    child.once("message", (outcome) => resolve(outcome as StartOutcome));
    child.once("disconnect", () => fail("The server ended while it was starting."));
    child.once("error", reject);
  }).finally(() => {
    clearTimeout(timer);
    if (child.connected) child.disconnect();
    child.unref();
  });
}

async function isSocketFree(socketPath: string): Promise<boolean> {
  try {
    await new NagiClient({ socketPath }).request("ping", {});
    return false;
  } catch (error) {
    return error instanceof ConnectionError && error.code === "no_server";
  }
}

/** A server that is shutting down counts as gone. */
function isServerGone(error: unknown): boolean {
  const { code } = error as { code?: string };
  return code === "no_server" || code === "closed" || code === "server_stopping";
}

async function poll<Value>(
  probe: () => Promise<Value>,
  limitMs: number,
): Promise<Value | undefined> {
  const deadline = performance.now() + limitMs;
  do {
    const value = await probe();
    if (value) return value;
    await sleep(POLL_MS);
  } while (performance.now() < deadline);
  return undefined;
}
