import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Environment } from "@nagi/core";
import which from "which";
import { endTerminalProcesses } from "../../process/end-processes.js";
import { ProcessInspector } from "../../process/inspector.js";
import type { EngineOptions } from "../engine.js";
import { EngineError } from "../engine-error.js";

/** macOS allows 104 bytes with the closing NUL, Linux 108. */
const MAX_SOCKET_PATH = 100;
const TIMEOUT_MS = 10_000;
const PROGRAM_FILE = "tmux-program";

/** How to reach this server's own tmux. */
export interface TmuxProgram {
  path: string;
  /** The flags that choose its socket. */
  socket: [string, string];
  /** Small on purpose: none of it may lead to the user's own tmux. */
  env: Environment;
}

async function run({ path, env }: Omit<TmuxProgram, "socket">, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(path, args, { env, timeout: TIMEOUT_MS })).stdout;
}

/** @throws EngineError when tmux is missing or older than 3.3. */
export async function findTmux(options: EngineOptions): Promise<TmuxProgram> {
  const { PATH = "", LANG, LC_ALL, LC_CTYPE } = options.env ?? process.env;
  const env = { PATH, LANG, LC_ALL, LC_CTYPE };
  const onPath = PATH && (await which("tmux", { path: PATH, nothrow: true }));
  const path = onPath || (await runningTmux(options.directory, env));
  if (!path) throw unusable("tmux is not on PATH");

  const version = await run({ path, env }, "-V").catch(() => undefined);
  if (version === undefined) throw unusable(`${path} does not run`);
  const [, major = 0, minor = 0] = (/(\d+)\.(\d+)/.exec(version) ?? []).map(Number);
  if (major < 3 || (major === 3 && minor < 3)) throw unusable(`${path} is ${version.trim()}`);
  return { path, socket: socketFlags(options.directory), env };
}

/** Notes which tmux holds the panes, for a later server that is started from a poorer `PATH`. */
export function rememberTmux({ path }: TmuxProgram, directory: string): void {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  writeFileSync(join(directory, PROGRAM_FILE), path);
}

/** The tmux that an earlier server noted, if its panes are still running. */
export async function runningTmux(
  directory: string,
  env: Environment,
): Promise<string | undefined> {
  try {
    const path = await readFile(join(directory, PROGRAM_FILE), "utf8");
    await run({ path, env }, ...socketFlags(directory), "list-sessions");
    return path;
  } catch {
    return undefined;
  }
}

/**
 * Without a tmux to talk to them, running panes could only be killed.
 * @throws EngineError if there are any.
 */
export async function refuseIfTmuxRuns({ directory }: EngineOptions): Promise<void> {
  const [flag, path] = socketFlags(directory);
  if (flag !== "-S") return;
  const socket = connect(path);
  const runs = await once(socket, "connect").then(
    () => true,
    () => false,
  );
  socket.destroy();
  if (runs) {
    throw new EngineError(
      "engine_unavailable",
      "The panes are still running in tmux, but no usable tmux is on PATH. Start the server from a shell that has it.",
    );
  }
}

/** Ends what an earlier server left running in its tmux, if anything. */
export async function endTmuxPanes(options: EngineOptions): Promise<void> {
  const [flag, socket] = socketFlags(options.directory);
  if (flag === "-S" && !existsSync(socket)) return;
  try {
    const tmux = await findTmux(options);
    const live = ["-a", "-f", "#{?pane_dead,0,1}", "-F", "#{pid} #{pane_pid}"];
    const listing = await run(tmux, flag, socket, "list-panes", ...live);
    const pids = [...new Set(listing.match(/\d+/g))].map(Number);
    const hangUp = (): unknown => run(tmux, flag, socket, "kill-server");
    await endTerminalProcesses(new ProcessInspector(), pids, hangUp);
  } catch {
    // No tmux is running there.
  }
}

function socketFlags(directory: string): [string, string] {
  const path = join(directory, "tmux.sock");
  if (Buffer.byteLength(path) <= MAX_SOCKET_PATH) return ["-S", path];
  // tmux keeps named sockets in a short, owner-only folder of its own.
  return ["-L", `nagi-${createHash("sha256").update(path).digest("hex").slice(0, 16)}`];
}

function unusable(cause: string): EngineError {
  return new EngineError(
    "engine_unavailable",
    `Cannot use the tmux engine: ${cause}. Install tmux 3.3 or newer, or set engine = "embedded" under [server] in config.toml.`,
  );
}
