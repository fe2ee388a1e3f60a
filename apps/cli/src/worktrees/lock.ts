import { createHash } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import type { Repo } from "./repo.js";

const RETRY_MS = 100;
/** A holder renews its lock, so one that goes stale belongs to a killed command. */
const OPTIONS = { realpath: false, stale: 10_000, onCompromised: (): void => undefined };

interface Turn {
  /** Without one, the lock is on the repository's list of worktrees. */
  branch?: string;
  signal?: AbortSignal;
  onWait?(): void;
}

/** Runs `action` while no other Nagi command holds the same lock, however long that takes. */
export async function inTurn<Value>(
  { commonDir }: Repo,
  { branch = "", signal, onWait }: Turn,
  action: () => Promise<Value>,
): Promise<Value> {
  const key = createHash("sha256").update(branch).digest("hex").slice(0, 16);
  const tryLock = (): Promise<(() => Promise<void>) | undefined> =>
    lockfile.lock(join(commonDir, `nagi-${key}`), OPTIONS).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ELOCKED") throw error;
      return undefined;
    });
  let release = await tryLock();
  if (!release) onWait?.();
  while (!release) {
    await sleep(RETRY_MS);
    signal?.throwIfAborted();
    release = await tryLock();
  }
  try {
    return await action();
  } finally {
    await release().catch(() => undefined);
  }
}
