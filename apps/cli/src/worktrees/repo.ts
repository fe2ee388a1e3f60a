import { realpathSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { CliError } from "../output/failure.js";
import { git, tryGit } from "./git.js";

/** A repository, as seen from the directory that the caller is in. */
export interface Repo {
  /** The git directory that all its worktrees share. */
  commonDir: string;
  /** The top of the caller's checkout. Absent in a bare repository. */
  checkout?: string;
  /** The caller's directory, from there. */
  subdirectory: string;
}

export interface Checkout {
  path: string;
  /** Absent if it is bare, or on no branch. */
  branch?: string;
}

export async function findRepo(cwd: string): Promise<Repo> {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CliError(`${cwd} is not a directory.`);
  }
  const common = await tryGit(cwd, ["rev-parse", "--git-common-dir"]);
  if (!common.ok) {
    throw new CliError(
      common.complaint.startsWith("not a git repository (or")
        ? `${cwd} is not in a git repository, so it can have no worktree.`
        : `Git cannot use ${cwd}: ${common.complaint}.`,
    );
  }
  const top = await tryGit(cwd, ["rev-parse", "--show-toplevel"]);
  return {
    commonDir: realpathSync(resolve(realpathSync(cwd), common.output)),
    checkout: top.ok ? top.output : undefined,
    subdirectory: top.ok ? await git(cwd, ["rev-parse", "--show-prefix"]) : "",
  };
}

/** Every checkout that git has on record, the main one first. Some may have been deleted. */
export async function listCheckouts({ commonDir }: Repo): Promise<Checkout[]> {
  // `-z` would need git 2.36.
  const listing = await git(commonDir, ["worktree", "list", "--porcelain"]);
  const entries = listing.matchAll(
    /^worktree (?<path>[\s\S]*?)\n(?:bare$|HEAD \w+\n(?:branch refs\/heads\/(?<branch>.+))?)/gm,
  );
  return [...entries].map(({ groups }) => ({ path: groups?.path ?? "", branch: groups?.branch }));
}

/** The main checkout, or the bare repository, given the first that git lists. */
export async function mainDirectory(repo: Repo, listed: string): Promise<string> {
  if (listed !== repo.commonDir) return listed;
  // For a submodule, and with `--separate-git-dir`, git lists the git directory instead.
  const own = repo.checkout && (await git(repo.checkout, ["rev-parse", "--absolute-git-dir"]));
  if (repo.checkout && own === repo.commonDir) return repo.checkout;
  const top = await tryGit(listed, ["rev-parse", "--show-toplevel"]);
  return top.ok ? top.output : listed;
}

/** `shop`, for `shop`, `shop.git` and `shop/.bare`. */
export function repoName(main: string): string {
  return basename(basename(main) === ".bare" ? dirname(main) : main, ".git");
}
