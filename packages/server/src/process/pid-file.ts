import { readFile, writeFile } from "node:fs/promises";
import { signal, survivors } from "./end-processes.js";
import type { ProcessInspector } from "./inspector.js";

const KILL_WAIT_MS = 5000;

/** The start time tells a process from a later one that was given the same pid. */
async function identify({ source }: ProcessInspector, pid: number): Promise<string> {
  return `${pid} ${await source.startTime(pid)}\n`;
}

export async function writePidFile(file: string, inspector: ProcessInspector): Promise<void> {
  await writeFile(file, await identify(inspector, process.pid), { mode: 0o600 });
}

/** Kills the process that wrote the file. False if that is not running, or outlasts the signal. */
export async function killByPidFile(file: string, inspector: ProcessInspector): Promise<boolean> {
  const written = await readFile(file, "utf8").catch(() => "");
  const pid = Number.parseInt(written, 10);
  if (!(pid > 1) || written !== (await identify(inspector, pid))) return false;
  signal([pid], "SIGKILL");
  return (await survivors(inspector, [pid], KILL_WAIT_MS)).length === 0;
}
