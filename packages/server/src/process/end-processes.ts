import { type ChildProcess, spawn } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import type { ProcessInspector } from "./inspector.js";

/** How long an agent has to save its conversation after the hang-up. */
const GRACE_MS = 1500;
/** A process in uninterruptible sleep outlasts even SIGKILL, and must not hold up the server. */
const KILL_WAIT_MS = 1000;
const CHECK_MS = 15;

/**
 * Ends everything that runs on the given panes' terminals, which `hangUp` closes. Processes that
 * made a process session of their own are spared: an agent's shared daemon serves other panes too.
 */
export async function endTerminalProcesses(
  inspector: ProcessInspector,
  panePids: readonly number[],
  hangUp: () => unknown,
): Promise<void> {
  // A pane must close even if the system does not say what runs in it.
  const list = (): Promise<readonly number[]> =>
    inspector.terminalProcesses(panePids).catch(() => panePids);
  const pids = await list();
  signal(pids, "SIGHUP");
  signal(pids, "SIGCONT");
  await hangUp();
  const stubborn = await survivors(inspector, pids, GRACE_MS);
  if (stubborn.length === 0) return;
  // They may have started more processes in the meantime.
  const remaining = [...stubborn, ...(await list())];
  signal(remaining, "SIGKILL");
  await survivors(inspector, remaining, KILL_WAIT_MS);
}

/** Ends a process with its group, and leaves the rest of its terminal alone. */
export async function endJob(inspector: ProcessInspector, pid: number): Promise<void> {
  const table = await inspector.source.table();
  const pgid = table.row(pid)?.pgid;
  const pids = table.all().flatMap((row) => (row.pgid === pgid ? row.pid : []));
  signal(pids, "SIGHUP");
  const stubborn = await survivors(inspector, pids, GRACE_MS);
  signal(stubborn, "SIGKILL");
  await survivors(inspector, stubborn, KILL_WAIT_MS);
}

/** Those that are still there when the time is up. */
export async function survivors(
  inspector: ProcessInspector,
  pids: readonly number[],
  timeoutMs: number,
): Promise<readonly number[]> {
  const deadline = performance.now() + timeoutMs;
  let alive = pids;
  while (true) {
    const state = (pid: number): Promise<unknown> => inspector.state(pid).catch(() => undefined);
    const states = await Promise.all(alive.map(state));
    alive = alive.filter((_, index) => states[index] !== "gone");
    if (alive.length === 0 || performance.now() > deadline) return alive;
    await delay(CHECK_MS);
  }
}

/** Has a child killed when this process ends, however that ends, by a shell that waits on a pipe. */
export function endWithThisProcess(child: ChildProcess): void {
  if (child.pid === undefined) return;
  const script = ["-c", 'read -r _; kill -9 "$1"', "nagi-guard", String(child.pid)];
  const options = { cwd: "/", env: {}, detached: true };
  const guard = spawn("/bin/sh", script, { ...options, stdio: ["pipe", "ignore", "ignore"] });
  guard.on("error", () => undefined);
  // From then on the pid may be another process's.
  child.on("exit", () => guard.kill("SIGKILL"));
}

export function signal(pids: readonly number[], name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch {
      // It has ended, or belongs to another user.
    }
  }
}
