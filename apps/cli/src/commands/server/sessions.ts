import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type NagiPaths, resolvePaths } from "@nagi/protocol/client";

/** The names in a folder, or none if it cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The default session, and every named one that has a folder. */
export function allSessions(): NagiPaths[] {
  const { configDir, stateDir } = resolvePaths({ session: "default" });
  const names = [configDir, stateDir].flatMap((folder) => namesIn(join(folder, "sessions")));
  return [...new Set(["default", ...names])].flatMap((session) => {
    try {
      return [resolvePaths({ session })];
    } catch {
      // Not a session's folder, such as .DS_Store.
      return [];
    }
  });
}
