import { basename } from "node:path";
import { isBusyState, type ProcessRow, stateOf } from "./process-table.js";

export const ROW_COLUMNS = "pid=,ppid=,pgid=,tpgid=,tty=,stat=,args=";
const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(-?\d+)\s+(\S+)\s+(\S+)\s+(.*)$/s;
export const START_COLUMNS = "pid=,lstart=,args=";
const START = /^\s*(\d+)\s+(\S.*? \d{4})\s+(.*)$/s;
const CONTROL_ESCAPES: Readonly<Record<string, string>> = {
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
};

export interface PsRow extends ProcessRow {
  /** Its arguments, joined by spaces. */
  command: string;
}

/** The name of a process whose arguments `ps` cannot read, and so prints as `(name)`. */
export function nameOfUnread(command: string): string | undefined {
  return /^\((.+)\)\s*$/.exec(command)?.[1];
}

/** Reads a listing of {@link ROW_COLUMNS}. */
export function parseRows(output: string): Map<number, PsRow> {
  const rows = new Map<number, PsRow>();
  for (const line of output.split("\n")) {
    const [, pid, parent, group, foreground, tty = "", state = "", command] = ROW.exec(line) ?? [];
    if (command === undefined) continue;
    rows.set(Number(pid), {
      pid: Number(pid),
      parentPid: Number(parent),
      pgid: Number(group),
      foregroundPgid: Number(foreground),
      // `ps` on macOS prints no session ids, but a terminal belongs to one session.
      session: tty.startsWith("?") ? `none:${pid}` : tty,
      state: stateOf(state),
      busy: isBusyState(state),
      comm: nameOfUnread(command) ?? basename(command.split(" ", 1)[0] ?? ""),
      command,
    });
  }
  return rows;
}

/** Reads a listing of {@link START_COLUMNS}. With `-E`, each `line` ends in the environment. */
export function parseStarts(output: string): Map<number, { startTime: string; line: string }> {
  return new Map(
    output.split("\n").flatMap((text) => {
      const [, pid, startTime = "", line = ""] = START.exec(text) ?? [];
      return pid === undefined ? [] : [[Number(pid), { startTime, line }] as const];
    }),
  );
}

/**
 * The `NAME=value` entries of such a line. Only the command alone shows where they begin, so there
 * is no answer if the process has changed its command between the two listings.
 */
export function environmentAfter(command: string, line: string): string[] | undefined {
  const own = command.trimEnd();
  const [gap = "", ...entries] = line.slice(own.length).split(/ (?=[A-Za-z_]\w*=)/);
  return line.startsWith(own) && !/^\S/.test(gap) ? entries : undefined;
}

/** Reads the output of `lsof -d cwd -Fn`. */
export function parseDirectories(output: string): Map<number, string> {
  const directories = new Map<number, string>();
  let pid = 0;
  for (const line of output.split("\n")) {
    if (line.startsWith("p")) pid = Number(line.slice(1));
    else if (line.startsWith("n/")) directories.set(pid, unescaped(line.slice(1)));
  }
  return directories;
}

function unescaped(path: string): string {
  const bytes = path.replace(/\\(x[\da-f]{2}|[\\bfnrt])/g, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number(`0${code}`)) : (CONTROL_ESCAPES[code] ?? code),
  );
  return Buffer.from(bytes, "latin1").toString();
}
