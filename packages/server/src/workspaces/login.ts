import { existsSync, lstatSync, realpathSync, renameSync, rmSync, symlinkSync } from "node:fs";
import type { Environment } from "@nagi/core";
import { checkSocketPath } from "@nagi/protocol";
import { type Clock, every } from "../support/clock.js";
import type { Log } from "../support/log.js";

/** What ties a process to one login, remote or local. */
const LOGIN_VARIABLES = [
  "SSH_AUTH_SOCK",
  "SSH_AGENT_PID",
  "SSH_ASKPASS",
  "SSH_CLIENT",
  "SSH_CONNECTION",
  "DISPLAY",
  "WAYLAND_DISPLAY",
  "XAUTHORITY",
  "KRB5CCNAME",
];
const REMEMBERED_AGENTS = 8;
const REMEMBERED_VALUES = 1000;
const CHECK_MS = 2000;

/**
 * The user's newest login. Panes reach its SSH agent through a link, so that programs which are
 * already running follow to the next login too.
 */
export class Login {
  #newest: Environment = {};
  /** Each `NAME=value` that a login has had, newest first. */
  #seen: string[] = [];
  /** The sockets of the logins' SSH agents, newest first. */
  #agents: string[] = [];
  #linked: string | undefined;
  #endChecks: (() => void) | undefined;

  constructor(
    private readonly link: string,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /**
   * The login variables for a pane that inherits `env`: the newest login's, `undefined` where that
   * has none. A value that belongs to no login was set on purpose, and stays.
   */
  variablesFor(env: Environment): Environment {
    const follows = ([name]: [string, unknown]): boolean =>
      !env[name] || env[name] === this.link || this.#seen.includes(`${name}=${env[name]}`);
    return Object.fromEntries(Object.entries(this.#newest).filter(follows));
  }

  /** Takes the environment of a terminal or a command as the newest login. */
  note(env: Environment): void {
    const pairs = LOGIN_VARIABLES.flatMap((name) => (env[name] ? `${name}=${env[name]}` : []));
    this.#seen = [...new Set([...pairs, ...this.#seen])].slice(0, REMEMBERED_VALUES);
    const socket = env.SSH_AUTH_SOCK && agentSocket(env.SSH_AUTH_SOCK);
    if (socket) {
      const older = this.#agents.filter((each) => each !== socket);
      this.#agents = [socket, ...older].slice(0, REMEMBERED_AGENTS);
      this.#point(socket);
    }
    // When the newest login ends, an older one may still be open.
    if (this.#agents.length > 1) {
      this.#endChecks ??= every(this.clock, CHECK_MS, () =>
        this.#point(this.#agents.find(existsSync)),
      );
    }
    this.#newest = {
      ...Object.fromEntries(LOGIN_VARIABLES.map((name) => [name, env[name]])),
      ...(socket && socket === this.#linked && { SSH_AUTH_SOCK: this.link }),
    };
  }

  close(): void {
    this.#endChecks?.();
  }

  #point(socket: string | undefined): void {
    if (socket === undefined || (socket === this.#linked && existsSync(this.link))) return;
    const next = `${this.link}.new`;
    try {
      checkSocketPath(this.link);
      rmSync(next, { force: true });
      symlinkSync(socket, next);
      renameSync(next, this.link);
      this.#linked = socket;
    } catch {
      this.log.warn(
        "login",
        `Cannot make the link ${this.link}, so running panes keep the SSH agent of their own login.`,
      );
    }
  }
}

export function hasLogin(env: Environment): boolean {
  return LOGIN_VARIABLES.some((name) => env[name]);
}

/** Follows links to their end: the path may lead through Nagi's own, which must not form a loop. */
function agentSocket(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) ? realpathSync(path) : path;
  } catch {
    return undefined;
  }
}
