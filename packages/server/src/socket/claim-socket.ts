import { once } from "node:events";
import { existsSync, lstatSync, renameSync } from "node:fs";
import { chmod, lstat, mkdir, readFile, rm, unlink, utimes, writeFile } from "node:fs/promises";
import { connect, type Server } from "node:net";
import { dirname, join } from "node:path";
import { checkSocketPath, findSocketOwner, markSocketOwner, type NagiPaths } from "@nagi/protocol";
import { codeOf, messageOf, ServerError } from "../support/server-error.js";

/** The locks are held for a few milliseconds, so one that lasts belongs to a killed start. */
const LOCK_OPTIONS = {
  realpath: false,
  stale: 3000,
  retries: { retries: 200, factor: 1, minTimeout: 50 },
  onCompromised: (): void => undefined,
};
/** Hooks and plugins connect once per report, and many agents may report at the same moment. */
const BACKLOG = 4096;

/** Makes a server the only one of its socket and of its saved session, and keeps it so. */
export class SocketClaim {
  /** Names the socket of the server that is using the saved session. */
  readonly #ownerFile: string;
  #inode: bigint | undefined;
  #superseded = false;

  constructor(
    private readonly server: Server,
    private readonly paths: NagiPaths,
  ) {
    this.#ownerFile = join(paths.sessionDir, "session.owner");
  }

  /** `missing`: the socket was removed. `superseded`: and another server has started since. */
  check(): "held" | "missing" | "superseded" {
    const inode = socketInode(this.paths.socketPath);
    this.#superseded ||= inode !== undefined && this.#inode !== undefined && inode !== this.#inode;
    if (this.#superseded) return "superseded";
    return inode === undefined ? "missing" : "held";
  }

  /**
   * Listens on the socket, for the first time or because it is missing.
   * @throws ServerError
   */
  async take(): Promise<void> {
    const { socketPath } = this.paths;
    const unlocks: (() => Promise<void>)[] = [];
    try {
      checkSocketPath(socketPath);
      for (const file of [this.#ownerFile, socketPath]) unlocks.push(await lockBeside(file));
      if (this.#inode !== undefined && this.check() !== "missing") return;
      const owner = await readFile(this.#ownerFile, "utf8").catch(() => socketPath);
      await refuseIfTaken(this.paths, owner);
      await writeFile(this.#ownerFile, socketPath, { mode: 0o600 });
      // Not `rm`: its stat of a socket makes Node 20 resolve the next lazy import wrongly.
      await unlink(socketPath).catch((error: unknown) => {
        if (codeOf(error) !== "ENOENT") throw error;
      });
      await this.#listen();
      markSocketOwner(socketPath, true);
    } catch (error) {
      if (codeOf(error) === "session_in_use") this.#superseded = true;
      if (error instanceof ServerError) throw error;
      throw new ServerError(
        "cannot_listen",
        `Cannot listen on ${socketPath}: ${messageOf(error)}`,
        "Choose a short path in a directory that you can write to.",
      );
    } finally {
      await Promise.allSettled(unlocks.map((unlock) => unlock()));
    }
  }

  async release(): Promise<void> {
    const { socketPath } = this.paths;
    if (this.check() === "held") {
      markSocketOwner(socketPath, false);
      await rm(this.#ownerFile, { force: true });
    }
    // Closing removes whatever has the socket's name, so a successor's socket steps aside for it.
    const aside = this.#superseded && existsSync(socketPath) && `${socketPath}.${process.pid}`;
    if (aside) renameSync(socketPath, aside);
    this.server.close();
    if (aside) renameSync(aside, socketPath);
  }

  async #listen(): Promise<void> {
    const { server } = this;
    const path = this.paths.socketPath;
    // Connections outlast the listener that accepted them.
    if (server.listening) server.close();
    // The socket is bound within `listen`, so it is never open to others, not even until the chmod.
    const mask = process.umask(0o077);
    try {
      server.listen({ path, backlog: BACKLOG, exclusive: true });
    } finally {
      process.umask(mask);
    }
    this.#inode = socketInode(path) ?? this.#inode;
    await once(server, "listening");
    await chmod(path, 0o600);
  }
}

/** A listener keeps its inode in use even once it is unlinked, so no other socket gets that number. */
function socketInode(path: string): bigint | undefined {
  try {
    // With `bigint`, the result stays out of the buffer that Node 20's lazy imports misread.
    const stat = lstatSync(path, { bigint: true });
    return stat.isSocket() ? stat.ino : undefined;
  } catch {
    return undefined;
  }
}

async function lockBeside(file: string): Promise<() => Promise<void>> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  // After the clock was set back, an abandoned lock would never grow old enough.
  const held = await lstat(`${file}.lock`).catch(() => undefined);
  const now = Date.now();
  if (held && held.mtimeMs > now + LOCK_OPTIONS.stale) {
    await utimes(`${file}.lock`, now / 1000, now / 1000).catch(() => undefined);
  }
  // Loading it patches `fs` and `process`, which importing this package must not do.
  const { default: lockfile } = await import("proper-lockfile");
  return lockfile.lock(file, LOCK_OPTIONS);
}

async function refuseIfTaken({ socketPath, sessionFile }: NagiPaths, owner: string): Promise<void> {
  const existing = await lstat(socketPath).catch(() => undefined);
  if (existing && !existing.isSocket()) {
    throw new ServerError(
      "cannot_listen",
      `Cannot listen on ${socketPath}: something other than a socket is there.`,
      "Move it away, or set NAGI_SOCKET_PATH to another path.",
    );
  }
  if (await answers(socketPath)) {
    throw new ServerError(
      "already_running",
      `A Nagi server is already running on ${socketPath}.`,
      "Use that one, or stop it with: nagi server stop",
    );
  }
  if (owner !== socketPath && owner !== "" && (await answers(owner))) {
    throw new ServerError(
      "session_in_use",
      `The server on ${owner} is already using ${sessionFile}.`,
      "Stop it, or give this one a session of its own with --session NAME.",
    );
  }
}

async function answers(socketPath: string): Promise<boolean> {
  const probe = connect(socketPath);
  try {
    await once(probe, "connect");
    return true;
  } catch (error) {
    // A full backlog is a busy server, and a socket that is not ours to open is not ours to remove.
    if (codeOf(error) === "EAGAIN") return true;
    if (codeOf(error) === "EACCES") throw error;
    return codeOf(error) === "ECONNREFUSED" && (await findSocketOwner(socketPath)) !== undefined;
  } finally {
    probe.destroy();
  }
}
