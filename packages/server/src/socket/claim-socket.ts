import { once } from "node:events";
import { chmod, lstat, mkdir, readFile, rm, unlink, writeFile } from "node:fs/promises";
import { connect, type Server } from "node:net";
import { dirname, join } from "node:path";
import { checkSocketPath, type NagiPaths } from "@nagi/protocol";
import { lock } from "proper-lockfile";
import { codeOf, messageOf, ServerError } from "../server-error.js";

/** The locks are held for a few milliseconds, so one that lasts belongs to a killed start. */
const LOCK_OPTIONS = {
  realpath: false,
  stale: 3000,
  retries: { retries: 200, factor: 1, minTimeout: 50 },
  onCompromised: (): void => undefined,
};
/** Hooks and plugins connect once per report, and many agents may report at the same moment. */
const BACKLOG = 4096;

/**
 * Listens on the socket as the only server of it and of its saved session.
 * @returns A function that gives both up.
 * @throws ServerError
 */
export async function claimSocket(server: Server, paths: NagiPaths): Promise<() => Promise<void>> {
  const { socketPath, sessionDir } = paths;
  // Names the socket of the server that is using the saved session.
  const ownerFile = join(sessionDir, "session.owner");
  const unlocks: (() => Promise<void>)[] = [];
  try {
    checkSocketPath(socketPath);
    for (const file of [ownerFile, socketPath]) {
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      unlocks.push(await lock(file, LOCK_OPTIONS));
    }
    await refuseIfTaken(paths, await readFile(ownerFile, "utf8").catch(() => socketPath));
    await writeFile(ownerFile, socketPath, { mode: 0o600 });
    // Not `rm`: its stat of a socket makes Node 20 resolve the next lazy import wrongly.
    await unlink(socketPath).catch((error: unknown) => {
      if (codeOf(error) !== "ENOENT") throw error;
    });
    await listenPrivately(server, socketPath);
  } catch (error) {
    server.close();
    if (error instanceof ServerError) throw error;
    throw new ServerError(
      "cannot_listen",
      `Cannot listen on ${socketPath}: ${messageOf(error)}`,
      "Choose a short path in a directory that you can write to.",
    );
  } finally {
    await Promise.allSettled(unlocks.map((unlock) => unlock()));
  }
  return async () => {
    await rm(ownerFile, { force: true });
    server.close();
  };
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
    return false;
  } finally {
    probe.destroy();
  }
}

async function listenPrivately(server: Server, path: string): Promise<void> {
  // The socket is bound within `listen`, so it is never open to others, not even until the chmod.
  const mask = process.umask(0o077);
  try {
    server.listen({ path, backlog: BACKLOG, exclusive: true });
  } finally {
    process.umask(mask);
  }
  await once(server, "listening");
  await chmod(path, 0o600);
}
