import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../support/server-error.js";
import { shareRuns } from "../support/turns.js";

/** Reports wait for these programs, and `lsof` can hang on a network disk. */
const TOOL_TIMEOUT_MS = 3000;
/** The pause between two runs of one kind, in which the next run's questions gather. */
const REST_MS = 40;

/** What macOS offers in place of `/proc`. */
export interface SystemTools {
  ps(args: readonly string[]): Promise<string>;
  lsof(args: readonly string[]): Promise<string>;
  exists(pid: number): boolean;
}

export const macosTools: SystemTools = {
  // `ps` escapes what its locale cannot print, beyond repair. Start times must not follow the zone.
  ps: (args) => runTool("/bin/ps", args, { LC_CTYPE: "en_US.UTF-8", TZ: "UTC0" }),
  // In this locale `lsof` escapes every byte beyond ASCII, which can be undone.
  lsof: (args) => runTool("/usr/sbin/lsof", args, { LC_ALL: "C" }),
  exists(pid: number): boolean {
    try {
      return pid > 0 && process.kill(pid, 0);
    } catch (error) {
      return codeOf(error) === "EPERM";
    }
  },
};

/** What a program prints. Status 1 is no error: it says that some process has just ended. */
export function runTool(
  path: string,
  args: readonly string[],
  env: Record<string, string>,
  timeoutMs: number = TOOL_TIMEOUT_MS,
): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { env, maxBuffer: 64 * 1024 * 1024 };
    const child = execFile(path, args, options, (error, stdout) => {
      clearTimeout(timer);
      if (error && error.code !== 1)
        reject(new Error(`${path} failed (${error.signal ?? error.code})`));
      else resolve(stdout);
    });
    // The time-out of `execFile` waits for the program to die, which one that waits for a disk does not.
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      reject(new Error(`${path} did not answer within ${timeoutMs / 1000} s`));
    }, timeoutMs);
  });
}

/**
 * Lets all who ask at about the same time share one run, which is given the pids that they asked
 * about. Runs never overlap, and no answer is older than its question.
 */
export function sharedRuns<Answer>(
  run: (pids: number[]) => Promise<Answer>,
): (...pids: number[]) => Promise<Answer> {
  const asked: number[] = [];
  let restUntil = 0;
  const runForAll = (): Promise<Answer> =>
    run([...new Set(asked.splice(0))]).finally(() => {
      restUntil = performance.now() + REST_MS;
    });
  const share = shareRuns(runForAll, () => sleep(Math.max(0, restUntil - performance.now())));
  return (...pids) => {
    asked.push(...pids);
    return share();
  };
}
