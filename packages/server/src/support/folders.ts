import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeRefusal } from "@nagi/core/host";
import type { NagiPaths } from "@nagi/protocol";
import { messageOf, ServerError } from "./server-error.js";

function faultOf(folder: string): string | undefined {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    return `cannot be created (${messageOf(error)})`;
  }
  return writeRefusal(join(folder, "any"), "remove") && "is not writable";
}

/**
 * Creates the folders that a server writes to.
 * @throws ServerError for one that it cannot write to.
 */
export function prepareFolders({ sessionDir, stateDir, socketPath }: NagiPaths): void {
  const folders = [
    [sessionDir, "saved session", "XDG_CONFIG_HOME", "cannot_listen"],
    [dirname(socketPath), "socket", "NAGI_SOCKET_PATH", "cannot_listen"],
    [stateDir, "log and state", "XDG_STATE_HOME", "cannot_start"],
  ] as const;
  for (const [folder, content, variable, code] of folders) {
    const fault = faultOf(folder);
    if (!fault) continue;
    throw new ServerError(
      code,
      `Cannot start the server: ${folder}, the folder for its ${content}, ${fault}.`,
      `Make it writable, or move it by setting ${variable}.`,
    );
  }
}

/** What a server keeps in its state folder about the processes that run. */
export function stateFiles({
  stateDir,
}: NagiPaths): Record<"engine" | "live" | "outside" | "pid", string> {
  return {
    engine: join(stateDir, "engine"),
    live: join(stateDir, "live.json"),
    outside: join(stateDir, "outside.json"),
    pid: join(stateDir, "server.pid"),
  };
}
