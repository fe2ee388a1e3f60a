import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { PathError } from "./errors.js";

const SOCKET_NAME = "nagi.sock";
const DEFAULT_SESSION = "default";
const SESSION_NAME = /^\w[\w.-]{0,63}$/;

type Environment = Readonly<Record<string, string | undefined>>;

export interface PathOptions {
  /** Default: `process.env`. */
  env?: Environment;
  /** A session name, as given to `--session`. It beats the environment. */
  session?: string;
}

/** Where one server keeps its files. Every path is absolute; nothing is created. */
export interface NagiPaths {
  /** The session's name; absent for the default session. */
  session?: string;
  /** Shared by all sessions: `$XDG_CONFIG_HOME/nagi`, else `~/.config/nagi`. */
  configDir: string;
  /** `$NAGI_CONFIG_PATH`, else `config.toml` in `configDir`. */
  configFile: string;
  /** `configDir`, or `sessions/<name>` in it. */
  sessionDir: string;
  /** The saved session, in `sessionDir`. */
  sessionFile: string;
  socketPath: string;
  /** `$XDG_STATE_HOME/nagi`, else `~/.local/state/nagi`; or `sessions/<name>` in it. */
  stateDir: string;
  /** The background server's log, in `stateDir`. */
  logFile: string;
}

/**
 * Chooses the socket by `session`, then `NAGI_SOCKET_PATH`, then `NAGI_SESSION`, then the default.
 * Throws a `PathError` for a session name that is not a plain file name.
 */
export function resolvePaths({ env = process.env, session: asked }: PathOptions = {}): NagiPaths {
  const configDir = join(baseDir(env, "XDG_CONFIG_HOME", ".config"), "nagi");
  const stateRoot = join(baseDir(env, "XDG_STATE_HOME", ".local/state"), "nagi");
  const givenSocket =
    asked === undefined && env.NAGI_SOCKET_PATH ? resolve(env.NAGI_SOCKET_PATH) : undefined;

  const name =
    asked ?? sessionOfSocket(givenSocket, configDir) ?? (env.NAGI_SESSION || DEFAULT_SESSION);
  if (!SESSION_NAME.test(name)) {
    throw new PathError(
      `${JSON.stringify(name)} cannot name a session. Use up to 64 letters, digits, "_", "." and "-", starting with a letter or digit.`,
    );
  }
  const session = name === DEFAULT_SESSION ? undefined : name;
  const subfolder = session === undefined ? "" : join("sessions", session);
  const sessionDir = join(configDir, subfolder);
  const stateDir = join(stateRoot, subfolder);

  return {
    session,
    configDir,
    configFile: resolve(env.NAGI_CONFIG_PATH || join(configDir, "config.toml")),
    sessionDir,
    sessionFile: join(sessionDir, "session.json"),
    socketPath: givenSocket ?? join(sessionDir, SOCKET_NAME),
    stateDir,
    logFile: join(stateDir, "server.log"),
  };
}

/** Throws a `PathError` for a path that the system would silently cut short. */
export function checkSocketPath(socketPath: string): void {
  const limit = process.platform === "linux" ? 107 : 103;
  const bytes = Buffer.byteLength(socketPath);
  if (bytes > limit) {
    throw new PathError(
      `The socket path ${socketPath} is too long: ${bytes} bytes, and this system allows ${limit}. Set NAGI_SOCKET_PATH to a shorter path.`,
    );
  }
}

/** The XDG specification has empty and relative values ignored. */
function baseDir(env: Environment, variable: string, underHome: string): string {
  const value = env[variable];
  return value && isAbsolute(value) ? value : resolve(env.HOME || homedir(), underHome);
}

/** A pane knows only its socket, and a restart from there must find that session's files. */
function sessionOfSocket(socketPath: string | undefined, configDir: string): string | undefined {
  if (socketPath === undefined || basename(socketPath) !== SOCKET_NAME) return undefined;
  const folder = dirname(socketPath);
  if (folder === configDir) return DEFAULT_SESSION;
  return dirname(folder) === join(configDir, "sessions") ? basename(folder) : undefined;
}
