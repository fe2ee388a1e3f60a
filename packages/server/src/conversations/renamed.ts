import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { RestoreFacts } from "@nagi/core";
import type { Launch } from "../model/launch.js";
import { readCommandLine } from "./command-line.js";
import { keptFlags, wordsOf } from "./kept-flags.js";

/** Gives the path that a file has since a directory was renamed. */
export type Rename = (path: string) => string;

/** The rename that took a directory from one path to another. It may be that of a parent. */
export function renameBetween(from: string, to: string): Rename {
  if (basename(from) === basename(to) && !existsSync(dirname(from))) {
    return renameBetween(dirname(from), dirname(to));
  }
  return (path) => (`${path}/`.startsWith(`${from}/`) ? to + path.slice(from.length) : path);
}

/** A launch whose paths lead to the same files as before the rename. */
export function renameLaunch(launch: Launch, restore: RestoreFacts, rename: Rename): Launch {
  const { cwd, started_in, files, script, direnv, env } = launch;
  const before = started_in ?? cwd ?? "/";
  const directory = rename(before);
  // A relative path stays if it has moved along. One that leads out of the directory may not have.
  const renamed = (value: string): string => {
    const file = rename(resolve(before, value));
    return file === resolve(directory, value) || !existsSync(file) ? value : file;
  };
  const given = readCommandLine({ args: launch.flags, split: false, directory }, restore);
  const flags = given.flatMap((flag) =>
    wordsOf(
      flag.facts?.takes?.startsWith("path") ? { ...flag, values: flag.values.map(renamed) } : flag,
    ),
  );
  // A file that a flag no longer leads to keeps its old path, which is gone and holds the resume.
  const reached = keptFlags({ args: flags, split: false, directory }, restore).files;
  return {
    ...launch,
    flags,
    env: Object.fromEntries(
      Object.entries(env).map(([name, value]) => [name, value && rename(value)]),
    ),
    cwd: cwd && rename(cwd),
    started_in: started_in && directory,
    files: files?.map((file) => (reached.includes(rename(file)) ? rename(file) : file)),
    script: script && rename(script),
    direnv: direnv && rename(direnv),
  };
}
