import { existsSync, mkdirSync, realpathSync, rmdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { type Checkout, repoName } from "./repo.js";

/** Leaves room in a file name for the repository's, at up to four bytes a character. */
const MAX_BRANCH_CHARACTERS = 48;

/** Where a branch's worktree goes: `name` in `folder`, or `name-2` and so on if that is taken. */
export interface Place {
  folder: string;
  name: string;
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

/** Whether `path` is `folder`, or lies below it. Neither may hold a link. */
export function isWithin(path: string, folder: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}

/** The path with its links followed, as far as it exists. */
export function followLinks(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(followLinks(dirname(path)), basename(path));
}

export function placeFor(main: string, branch: string, directory: string): Place {
  const plain = [...branch.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-")];
  return {
    folder: followLinks(resolve(main, expandHome(directory))),
    name: `${repoName(main)}-${plain.slice(0, MAX_BRANCH_CHARACTERS).join("")}`,
  };
}

export function isAt({ folder, name }: Place, path: string): boolean {
  const first = join(folder, name);
  return path.startsWith(first) && /^(-\d+)?$/.test(path.slice(first.length));
}

/** Makes the folder for worktrees, and returns what takes that back while it is still empty. */
export function makeFolder({ folder }: Place): () => void {
  const topmost = mkdirSync(folder, { recursive: true });
  return () => {
    try {
      for (let path = folder; topmost && isWithin(path, topmost); path = dirname(path)) {
        rmdirSync(path);
      }
    } catch {
      // Another start has put its worktree there.
    }
  };
}

/** Makes a new, empty directory. So whatever is in it later is this start's own to remove. */
export function claimDirectory({ folder, name }: Place, checkouts: readonly Checkout[]): string {
  for (let count = 1; ; count++) {
    const directory = join(folder, count === 1 ? name : `${name}-${count}`);
    if (checkouts.some(({ path }) => path === directory)) continue;
    try {
      mkdirSync(directory);
      return directory;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}
