import { constants } from "node:os";
import type { NagiPaths } from "@nagi/protocol/client";
import { CliError, complain } from "../output/failure.js";
import { inWorktree } from "../worktrees/in-worktree.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** `inWorktree` for a command: it reports on standard error, and a signal gives up cleanly. */
export async function startInWorktree<Started>(
  where: { paths: NagiPaths; cwd: string; branch: string },
  start: (cwd: string) => Promise<Started>,
): Promise<Started> {
  const stopping = new AbortController();
  const stop = (signal: NodeJS.Signals): void => {
    const exitCode = 128 + constants.signals[signal];
    stopping.abort(Object.assign(new CliError("Interrupted. Nothing was started."), { exitCode }));
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    const reports = {
      onProgress: complain,
      onOutput: (line: string) => complain(`  ${line}`),
      onWarning: (message: string) => complain(`Warning: ${message}`),
    };
    return await inWorktree({ ...where, ...reports, signal: stopping.signal }, start);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}
