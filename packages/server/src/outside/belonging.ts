import { isAbsolute } from "node:path";
import { type NagiPaths, resolvePaths } from "@nagi/protocol";
import type { ProcessInspector } from "../process/inspector.js";

const VARIABLES = ["HOME", "XDG_STATE_HOME", "NAGI_ENV", "NAGI_PANE_ID"];

/**
 * Why a process is not this server's to watch, if it is not. It is when it runs as the same user,
 * in no pane of any Nagi, and its own environment leads to this server's state folder. Ask this
 * before anything else is read from a process.
 */
export async function whyForeign(
  inspector: ProcessInspector,
  { stateDir }: Pick<NagiPaths, "stateDir">,
  pid: number,
): Promise<string | undefined> {
  if (inspector.source.linux?.isOwn(pid) === false) return "it is no process of this user";
  const { NAGI_ENV, NAGI_PANE_ID, ...env } = await inspector.environment(pid, VARIABLES);
  // Without HOME the paths would be worked out from the server's own.
  if (!isAbsolute(env.HOME ?? "")) return "its environment cannot be read, or has no HOME";
  if (resolvePaths({ env }).stateDir !== stateDir) {
    return `its HOME and XDG_STATE_HOME do not lead to ${stateDir}`;
  }
  return NAGI_ENV || NAGI_PANE_ID ? "it has the variables of a Nagi pane" : undefined;
}
