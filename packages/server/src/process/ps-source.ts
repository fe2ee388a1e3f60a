import { execFile } from "node:child_process";
import { basename } from "node:path";
import {
  isBusyState,
  type ProcessRow,
  type ProcessSource,
  type ProcessTable,
  stateOf,
} from "./process-table.js";

const COLUMNS = "pid=,ppid=,pgid=,tpgid=,tty=,stat=,args=";
const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(-?\d+)\s+(\S+)\s+(\S+)\s+(.*)$/;
/** Questions asked within this time share one run of `ps`. */
const GATHER_MS = 25;

/** macOS, which has no `/proc`. `showEnvironment` is the flag that appends it to the arguments. */
export function psSource(showEnvironment = "-E"): ProcessSource {
  let next: Promise<ProcessTable> | undefined;

  async function gather(): Promise<ProcessTable> {
    await new Promise((resolve) => setTimeout(resolve, GATHER_MS));
    // A later question must not get an answer that is older than it is.
    next = undefined;
    // Only the difference between the two listings shows where the arguments end.
    const [plain, full] = await Promise.all([
      run("ps", ["-A", "-ww", "-o", COLUMNS]),
      run("ps", ["-A", "-ww", "-o", COLUMNS, showEnvironment]),
    ]);
    if (!plain) throw new Error("Cannot list processes: ps printed nothing.");
    return tableOf(parse(plain), parse(full));
  }

  return {
    splitsArguments: true,
    table(): Promise<ProcessTable> {
      next ??= gather();
      return next;
    },
    async cwd(pid: number): Promise<string | undefined> {
      const fields = await run("lsof", ["-a", "-p", String(pid), "-d", "cwd", "-Fn"]);
      return /^n(\/.*)$/m.exec(fields)?.[1];
    },
  };
}

type Listing = Map<number, ProcessRow & { command: string }>;

function parse(output: string): Listing {
  const listing: Listing = new Map();
  for (const line of output.split("\n")) {
    const [, pid, parent, group, foreground, tty = "", state = "", command] = ROW.exec(line) ?? [];
    if (command === undefined) continue;
    listing.set(Number(pid), {
      pid: Number(pid),
      parentPid: Number(parent),
      pgid: Number(group),
      foregroundPgid: Number(foreground),
      // `ps` on macOS prints no session ids, but a terminal belongs to one session.
      session: tty.startsWith("?") ? `none:${pid}` : tty,
      state: stateOf(state),
      busy: isBusyState(state),
      comm: basename(command.split(" ", 1)[0] ?? ""),
      command,
    });
  }
  return listing;
}

function tableOf(plain: Listing, full: Listing): ProcessTable {
  const rows = [...plain.values()];
  const command = (pid: number): string => plain.get(pid)?.command ?? "";
  return {
    row: (pid) => plain.get(pid),
    all: () => rows,
    children: (pid) => rows.filter(({ parentPid }) => parentPid === pid),
    argv: (pid) => command(pid).split(" "),
    executable: () => undefined,
    variable: (pid, name) =>
      full
        .get(pid)
        ?.command.slice(command(pid).trimEnd().length)
        .split(/ (?=[A-Za-z_]\w*=)/)
        .find((entry) => entry.startsWith(`${name}=`))
        ?.slice(name.length + 1),
  };
}

/** Both programs fail when a process has just ended, which is no error here. */
function run(program: string, args: string[]): Promise<string> {
  const env = { ...process.env, PATH: `${process.env.PATH}:/bin:/usr/sbin` };
  return new Promise((resolve) => {
    execFile(program, args, { env, maxBuffer: 64 * 1024 * 1024 }, (_, stdout) => resolve(stdout));
  });
}
