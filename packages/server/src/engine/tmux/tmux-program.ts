import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import which from "which";
import { endTerminalProcesses } from "../../process/end-processes.js";
import { createProcessInspector } from "../../process/inspector.js";
import { EngineError } from "../engine-error.js";
import type { EngineOptions } from "../pane-engine.js";

/** macOS allows 104 bytes with the closing NUL, Linux 108. */
const MAX_SOCKET_PATH = 100;
const TIMEOUT_MS = 10_000;

/** How to reach this server's own tmux. */
export interface TmuxProgram {
  path: string;
  /** The flags that choose its socket. */
  socket: [string, string];
  /** Small on purpose: none of it may lead to the user's own tmux. */
  env: Record<string, string | undefined>;
}

/** @throws EngineError when tmux is missing or older than 3.3. */
export async function findTmux(options: EngineOptions): Promise<TmuxProgram> {
  const { PATH = "", LANG, LC_ALL, LC_CTYPE } = options.env ?? process.env;
  const env = { PATH, LANG, LC_ALL, LC_CTYPE };
  const path = PATH && (await which("tmux", { path: PATH, nothrow: true }));
  if (!path) throw unusable("tmux is not on PATH");

  const { stdout } = await promisify(execFile)(path, ["-V"], { env, timeout: TIMEOUT_MS }).catch(
    () => {
      throw unusable(`${path} does not run`);
    },
  );
  const [, major = 0, minor = 0] = (/(\d+)\.(\d+)/.exec(stdout) ?? []).map(Number);
  if (major < 3 || (major === 3 && minor < 3)) throw unusable(`${path} is ${stdout.trim()}`);
  return { path, socket: socketFlags(options.directory), env };
}

/** Ends what an earlier server left running in its tmux, if anything. */
export async function endTmuxPanes(options: EngineOptions): Promise<void> {
  const [flag, socket] = socketFlags(options.directory);
  if (flag === "-S" && !existsSync(socket)) return;
  try {
    const { path, env } = await findTmux(options);
    const run = (...command: string[]): Promise<{ stdout: string }> =>
      promisify(execFile)(path, [flag, socket, ...command], { env, timeout: TIMEOUT_MS });
    const { stdout } = await run(
      "list-panes",
      "-a",
      "-f",
      "#{?pane_dead,0,1}",
      "-F",
      "#{pid} #{pane_pid}",
    );
    const pids = [...new Set(stdout.match(/\d+/g))].map(Number);
    await endTerminalProcesses(createProcessInspector(), pids, () => run("kill-server"));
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
