import { accessSync, constants, statSync } from "node:fs";
import { basename } from "node:path";
import type { Environment } from "@nagi/core";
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
