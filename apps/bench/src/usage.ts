import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { now } from "./sampling.js";

/** The unit of the times in `/proc/PID/stat`. */
const TICK_MS = 10;

/** Reads a file of each thread of a process. */
function ofThreads(pid: number, file: string): string[] {
  const threads = `/proc/${pid}/task`;
  return readdirSync(threads).map((id) => readFileSync(`${threads}/${id}/${file}`, "utf8"));
}

/** The CPU time of all threads of a process, and of the children that it has reaped, in ms. */
function cpuTime(pid: number): number {
  const threads = ofThreads(pid, "schedstat").map((text) => Number.parseInt(text, 10) / 1e6);
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
  const reaped = (Number(fields[13]) + Number(fields[14])) * TICK_MS;
  return threads.reduce((sum, each) => sum + each, reaped);
}

/** These processes and all below them, but for the processes `except` and all below those. */
function family(pids: readonly number[], except: readonly number[]): number[] {
  const found = new Set(pids);
  for (const pid of found) {
    const children = ofThreads(pid, "children").join(" ").match(/\d+/g) ?? [];
    for (const child of children.map(Number)) if (!except.includes(child)) found.add(child);
  }
  return [...found];
}

/**
 * The percentage of one core that some processes and their children use over the next `ms`.
 * @param panes The first processes of panes, which are left out with their own children.
 */
export async function cpuShare(
  pids: readonly number[],
  panes: readonly number[],
  ms: number,
): Promise<number> {
  const used = (): number => family(pids, panes).reduce((sum, pid) => sum + cpuTime(pid), 0);
  const [before, start] = [used(), now()];
  await sleep(ms);
  return (100 * (used() - before)) / (now() - start);
}

/** A process's resident memory in MB: all of it, its peak, or the part that no file backs. */
export function memory(pid: number, field: "VmRSS" | "VmHWM" | "RssAnon"): number {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return (Number.parseInt(status.split(`${field}:`)[1] ?? "", 10) * 1024) / 1e6;
}
