import { readFileSync } from "node:fs";
import type { Ancestor } from "@nagi/protocol";

const MAX_ANCESTORS = 32;
/** `pid (name) state ppid pgid ...`, where the name may itself hold spaces and brackets. */
const STAT = /^\d+ \((.*)\) \S+ (\d+) (\d+) /s;

function readStat(pid: number): RegExpExecArray | null {
  try {
    return STAT.exec(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return null;
  }
}

/** This process and its parents, nearest first. Without `/proc`, two bare pids for the server to complete. */
export function readAncestors(): Ancestor[] {
  const ancestors: Ancestor[] = [];
  let pid = process.pid;
  while (pid > 0 && ancestors.length < MAX_ANCESTORS) {
    const stat = readStat(pid);
    if (!stat) break;
    ancestors.push({ pid, pgid: Number(stat[3]), name: stat[1] });
    pid = Number(stat[2]);
  }
  return ancestors.length > 0 ? ancestors : [{ pid: process.pid }, { pid: process.ppid }];
}
