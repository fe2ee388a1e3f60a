import { existsSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Environment } from "../environment.js";
import { OUTSIDE_FOLDER, OUTSIDE_PREFIX, WATCHER_FILE } from "../hook/outside.js";

/** Where an agent's reports go. */
export interface Address {
  paneId: string;
  /** @throws While no server takes them. */
  socketPath(): string;
}

/** The agent's pane, else the server that watches outside its panes, if the user has turned that on. */
export function findAddress(env: Environment): Address | undefined {
  const { NAGI_ENV, NAGI_SOCKET_PATH, NAGI_PANE_ID, HOME = "", XDG_STATE_HOME = "" } = env;
  if (NAGI_ENV === "1" && NAGI_SOCKET_PATH && NAGI_PANE_ID) {
    return { paneId: NAGI_PANE_ID, socketPath: () => NAGI_SOCKET_PATH };
  }
  if (NAGI_ENV || NAGI_PANE_ID || !isAbsolute(HOME)) return undefined;
  const state = isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(HOME, ".local/state");
  const folder = join(state, "nagi", OUTSIDE_FOLDER);
  if (!existsSync(folder)) return undefined;
  return {
    paneId: `${OUTSIDE_PREFIX}${process.pid}`,
    socketPath: () => readFileSync(join(folder, WATCHER_FILE), "utf8").split("\n")[1] ?? "",
  };
}
