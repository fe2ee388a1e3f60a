import { statSync } from "node:fs";
import { resolve } from "node:path";
import { NagiClient } from "@nagi/protocol/client";
import { messageOf } from "../output/failure.js";
import { checkBranchName } from "./branch.js";
import { checkOut, type Undo } from "./check-out.js";
import { inTurn } from "./lock.js";
import { expandHome, followLinks, isWithin } from "./place.js";
import { findRepo, type Repo } from "./repo.js";
import type { WorktreeRequest } from "./request.js";
import { setUp } from "./set-up.js";
import { readSettings } from "./settings.js";

/**
 * Creates or reuses the branch's worktree, and calls `start` with the directory for the pane. If
 * anything fails, `start` included, what this call made is removed again. It prints nothing.
 * @throws CliError, what `start` throws, or the reason of `request.signal`.
 */
export async function inWorktree<Started>(
  request: WorktreeRequest,
  start: (cwd: string) => Promise<Started>,
): Promise<Started> {
  const { paths, branch, signal, onProgress, onWarning } = request;
  await checkBranchName(branch);
  const settings = await readSettings(paths.configFile, onWarning);
  const repo = await findRepo(resolve(expandHome(request.cwd)));
  const onWait = (): void => onProgress(`Waiting for another start on the branch ${branch}.`);

  // Held to the end, so that no other start uses a worktree which this one may yet remove.
  return inTurn(repo, { branch, signal, onWait }, async () => {
    const undo: Undo = [];
    let offered: string | undefined;
    try {
      const worktree = await inTurn(repo, { signal }, () =>
        checkOut(repo, request, settings.directory, undo),
      );
      await setUp(repo, worktree, settings, request);
      signal?.throwIfAborted();
      offered = worktree.directory;
      return await start(sameSubdirectory(repo, offered));
    } catch (error) {
      if (undo.length === 0) throw error;
      if (offered !== undefined && (await mayBeInUse(paths.socketPath, offered))) {
        onWarning(`The worktree ${offered} was kept, because a pane may be running in it.`);
      } else {
        await takeBack(repo, undo, request);
      }
      throw error;
    }
  });
}

function sameSubdirectory({ subdirectory }: Repo, worktree: string): string {
  const directory = followLinks(resolve(worktree, subdirectory));
  try {
    return isWithin(directory, worktree) && statSync(directory).isDirectory()
      ? directory
      : worktree;
  } catch {
    return worktree;
  }
}

/** A start that timed out may still have worked, and a server that is silent cannot say. */
function mayBeInUse(socketPath: string, worktree: string): Promise<boolean> {
  return new NagiClient({ socketPath }).request("pane.list", {}).then(
    ({ panes }) => panes.some(({ cwd }) => cwd !== undefined && isWithin(cwd, worktree)),
    ({ code }: NodeJS.ErrnoException) => code === "no_answer",
  );
}

async function takeBack(repo: Repo, undo: Undo, request: WorktreeRequest): Promise<void> {
  try {
    await inTurn(repo, {}, async () => {
      for (const step of undo.toReversed()) await step();
    });
    request.onProgress("Removed the new worktree again.");
  } catch (error) {
    request.onWarning(`The new worktree could not be removed again: ${messageOf(error)}`);
  }
}
