import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Environment } from "@nagi/core";
import which from "which";
import { plainText } from "./plain-text.js";

export function canEnter(directory: string): boolean {
  try {
    accessSync(directory, constants.X_OK);
    return statSync(directory).isDirectory();
  } catch {
    return false;
  }
}

/** The first of these directories that can be entered, else the home directory, else the root. */
export function usableDirectory(env: Environment, ...wanted: (string | undefined)[]): string {
  return [...wanted, env.HOME].find((path) => path !== undefined && canEnter(path)) ?? "/";
}

/** What a workspace is called until the user names it. */
export function labelForDirectory(directory: string): string {
  return plainText(basename(directory)) || "/";
}

/** The executable that a shell would run for a word. */
export function findProgram(word: string, cwd: string, path?: string): string | undefined {
  if (word === "") return undefined;
  const sought = word.includes("/") ? resolve(cwd, word) : word;
  return which.sync(sought, { path, nothrow: true }) ?? undefined;
}

/** As {@link findProgram}, with links followed. */
export function findProgramFile(word: string, cwd: string, path?: string): string | undefined {
  const program = findProgram(word, cwd, path);
  return program && realpathSync(program);
}
