import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describePrefix, type Prefix } from "@nagi/server/config";
import { type Context, isInOwnTmux } from "./context.js";

const TIMEOUT_MS = 2000;

/** Whether this terminal is a pane of the user's own tmux, and that takes Nagi's prefix first. */
export async function isPrefixTaken(context: Context, prefix: Prefix): Promise<boolean> {
  if (!isInOwnTmux(context)) return false;
  const { stdout } = await promisify(execFile)("tmux", ["display", "-p", "#{prefix} #{prefix2}"], {
    timeout: TIMEOUT_MS,
    killSignal: "SIGKILL",
  }).catch(() => ({ stdout: "" }));
  return stdout.split(/\s/).some((key) => bytesOf(key) === prefix.bytes);
}

/** Nothing for `None`, or another key that Nagi has no name for. */
function bytesOf(tmuxKey: string): string | undefined {
  try {
    return describePrefix(tmuxKey).bytes;
  } catch {
    return undefined;
  }
}
