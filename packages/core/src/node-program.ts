import { existsSync } from "node:fs";

/** The Node to start a helper with. An upgrade may have removed the one that runs this process. */
export function nodeProgram(): string {
  return existsSync(process.execPath) ? process.execPath : "node";
}
