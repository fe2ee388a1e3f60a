import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

/** How long a program has to clear up after it was told to end. */
const GRACE_MS = 2000;
/** A daemon that a program leaves behind keeps the pipes open, so their end is not waited for. */
const DRAIN_MS = 250;

/** Git sets these for its hooks. They would point every command at the caller's checkout. */
const CHECKOUT_VARIABLE = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX)$/;

export interface Run {
  cwd: string;
  env?: Record<string, string>;
  signal?: AbortSignal;
  read(stdout: Readable, stderr: Readable): void;
}

/**
 * Runs a program in a process group of its own, away from the terminal. Ctrl+C then reaches it only
 * through `signal`, and cannot cut a clean-up short.
 * @returns Its exit status, or the signal that ended it.
 */
export async function runProgram(
  program: string,
  args: readonly string[],
  { cwd, env, signal, read }: Run,
): Promise<number | string> {
  signal?.throwIfAborted();
  const inherited = Object.entries(process.env).filter(([name]) => !CHECKOUT_VARIABLE.test(name));
  const child = spawn(program, args, {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  read(child.stdout, child.stderr);
  const closed = new Promise((resolve) => child.once("close", resolve));
  let ending: Promise<void> | undefined;
  const end = (): void => {
    ending = endGroup(child);
  };
  signal?.addEventListener("abort", end);
  try {
    const [status, killedBy] = await once(child, "exit");
    await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
    // What a failed program left running could write into a directory that is about to go.
    if (status !== 0) ending ??= endGroup(child);
    await ending;
    signal?.throwIfAborted();
    return status ?? killedBy;
  } finally {
    signal?.removeEventListener("abort", end);
    child.stdout.destroy();
    child.stderr.destroy();
  }
}

async function endGroup({ pid }: ChildProcessByStdio<null, Readable, Readable>): Promise<void> {
  const send = (signal: NodeJS.Signals | 0): boolean => {
    try {
      return pid !== undefined && process.kill(-pid, signal);
    } catch {
      return false;
    }
  };
  send("SIGTERM");
  const deadline = performance.now() + GRACE_MS;
  while (send(0) && performance.now() < deadline) await sleep(20);
  send("SIGKILL");
}
