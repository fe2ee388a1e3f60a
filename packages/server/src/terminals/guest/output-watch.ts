import { type FSWatcher, watch } from "node:fs";

/**
 * Calls `heard` at each write to a terminal. Linux tells of those without the device being opened.
 * @returns Nothing if the system cannot.
 */
export function watchOutput(device: string | undefined, heard: () => void): FSWatcher | undefined {
  if (device === undefined || process.platform !== "linux") return undefined;
  try {
    // A watch that breaks leaves the slow polls.
    return watch(device, { persistent: false }, heard).on("error", () => undefined);
  } catch {
    return undefined;
  }
}
