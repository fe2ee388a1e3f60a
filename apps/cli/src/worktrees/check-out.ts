import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { quote } from "shell-quote";
import { CliError } from "../output/failure.js";
import { findBranchStart } from "./branch.js";
import { git } from "./git.js";
import { claimDirectory, isAt, makeFolder, placeFor } from "./place.js";
import { listCheckouts, mainDirectory, type Repo } from "./repo.js";
import type { WorktreeRequest } from "./request.js";

export interface Worktree {
  directory: string;
  /** The main checkout, or the bare repository. */
  main: string;
  /** A file in git's record of it, which is there until it has been set up. */
  unfinished: string;
}

/** The steps that take back what a start has made, in the order in which it was made. */
export type Undo = (() => unknown)[];

/** Finds the branch's worktree, or makes it. Call it under the repository's lock. */
export async function checkOut(
  repo: Repo,
  { branch, signal, onProgress }: WorktreeRequest,
  folderSetting: string,
  undo: Undo,
): Promise<Worktree> {
  const { commonDir } = repo;
  const start = await findBranchStart(repo, branch);
  const checkouts = await listCheckouts(repo);
  const main = await mainDirectory(repo, checkouts[0]?.path ?? commonDir);
  const place = placeFor(main, branch, folderSetting);
  const describe = async (directory: string): Promise<Worktree> => {
    const record = await git(directory, ["rev-parse", "--absolute-git-dir"]);
    return { directory, main, unfinished: join(record, "nagi-unfinished") };
  };

  const holder = checkouts.find((each) => each.branch === branch);
  if (holder) {
    const path = holder === checkouts[0] ? main : holder.path;
    if (!existsSync(join(path, ".git"))) {
      throw new CliError(
        `The worktree of ${branch} is no longer at ${path}. If you moved it, run git worktree repair in it. If you deleted it, run: git worktree prune`,
      );
    }
    if (!isAt(place, path)) {
      throw new CliError(
        `The branch ${branch} is checked out in ${path}. Choose another branch, or start there with: --cwd ${quote([path])}`,
      );
    }
    onProgress(`Using the worktree ${path}.`);
    return describe(path);
  }

  undo.push(makeFolder(place));
  const directory = claimDirectory(place, checkouts);
  const removeDirectory = (): Promise<void> => rm(directory, { recursive: true, force: true });
  undo.push(removeDirectory);
  if (start) {
    // Apart from the worktree, so that it is known whether this start made it.
    await git(commonDir, ["branch", start.upstream ? "--track" : "--no-track", branch, start.from]);
    undo.push(() => git(commonDir, ["branch", "-D", branch]));
  }
  undo.push(async () => {
    // Git refuses to remove a worktree that is damaged, but not one that has gone.
    await removeDirectory();
    if ((await listCheckouts(repo)).some(({ path }) => path === directory)) {
      await git(commonDir, ["worktree", "remove", "--force", "--force", directory]);
    }
  });
  const from = start?.upstream ?? start?.from.slice(0, 7);
  const which = start ? `the new branch ${branch}, from ${from}` : `the branch ${branch}`;
  onProgress(`Creating the worktree ${directory} on ${which}.`);
  await git(commonDir, ["worktree", "add", "--quiet", directory, branch], signal);
  const worktree = await describe(directory);
  await writeFile(worktree.unfinished, "");
  return worktree;
}
