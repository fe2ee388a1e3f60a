import { constants, existsSync, realpathSync, statSync } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { git } from "./git.js";
import { followLinks, isWithin } from "./place.js";

interface Copying {
  /** The tops of two checkouts, with no link in either. */
  from: string;
  to: string;
  signal?: AbortSignal;
  warn(message: string): void;
}

/** Copies the ignored files that `patterns` match, and returns how many. */
export async function copyIgnored(patterns: readonly string[], copying: Copying): Promise<number> {
  const { from, signal, warn } = copying;
  if (patterns.length === 0) return 0;
  const untracked = async (...flags: string[]): Promise<string[]> => {
    const args = ["ls-files", "-z", "--others", "--exclude-standard", ...flags, "--"];
    const listing = await git(from, [...args, ...patterns.map((each) => `:(glob)${each}`)], signal);
    // With a slash at its end, it is another repository or worktree inside this one.
    return listing.split("\0").filter((file) => file !== "" && !file.endsWith("/"));
  };
  const [visible, ...more] = await untracked();
  if (visible !== undefined) {
    const which = more.length > 0 ? `${visible} and ${more.length} more` : visible;
    warn(`Did not copy ${which}, which git does not ignore.`);
  }
  let copied = 0;
  for (const file of await untracked("--ignored")) {
    signal?.throwIfAborted();
    if (await copyOne(file, copying)) copied++;
  }
  return copied;
}

async function copyOne(file: string, { from, to, warn }: Copying): Promise<boolean> {
  const skip = (why: string): false => {
    warn(`Did not copy ${file}: ${why}.`);
    return false;
  };
  const [source, target] = [join(from, file), join(to, file)];
  if (!existsSync(source) || !isWithin(realpathSync(source), from)) {
    return skip("it is a link that leads to nothing in the repository");
  }
  if (!statSync(source).isFile()) return skip("it is a link to something other than a file");
  // The branch may have a link where the caller's checkout has a folder.
  if (!isWithin(followLinks(dirname(target)), to)) {
    return skip("its folder in the worktree is a link that leads out of it");
  }
  try {
    await mkdir(dirname(target), { recursive: true });
    await copyFile(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    return skip("the worktree has its own");
  }
}
