import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import {
  isBusyState,
  type ProcessRow,
  type ProcessSource,
  type ProcessTable,
  stateOf,
} from "./process-table.js";

/** Linux. `/proc` is memory, so blocking reads are cheaper than a trip to the thread pool. */
export function procSource(): ProcessSource {
  // Kernels built without CONFIG_PROC_CHILDREN leave only a scan of every process.
  const listsChildren = existsSync(`/proc/self/task/${process.pid}/children`);
  let scanned: ProcessRow[] | undefined;

  /** Panes that are closed together share one scan. */
  function all(): ProcessRow[] {
    if (!scanned) {
      scanned = rows(readdirSync("/proc").filter((name) => /^\d+$/.test(name)));
      process.nextTick(() => {
        scanned = undefined;
      });
    }
    return scanned;
  }

  return {
    splitsArguments: false,
    async table(): Promise<ProcessTable> {
      return {
        row,
        all,
        children: (pid) =>
          listsChildren ? children(pid) : all().filter(({ parentPid }) => parentPid === pid),
        argv,
        // An agent that updates itself deletes the file it runs from.
        executable: (pid) => link(pid, "exe")?.replace(/ \(deleted\)$/, ""),
        variable: (pid, name) =>
          read(pid, "environ")
            .split("\0")
            .find((entry) => entry.startsWith(`${name}=`))
            ?.slice(name.length + 1),
      };
    },
    cwd: async (pid) => link(pid, "cwd")?.replace(/ \(deleted\)$/, ""),
  };
}

function row(pid: number): ProcessRow | undefined {
  const stat = read(pid, "stat");
  if (!stat) return undefined;
  // The name may hold spaces and brackets of its own.
  const nameEnd = stat.lastIndexOf(")");
  const [state = "", parent, group, session = "", , foreground] = stat
    .slice(nameEnd + 2)
    .split(" ", 6);
  return {
    pid,
    parentPid: Number(parent),
    pgid: Number(group),
    foregroundPgid: Number(foreground),
    session,
    state: stateOf(state),
    busy: isBusyState(state),
    comm: stat.slice(stat.indexOf("(") + 1, nameEnd),
  };
}

function argv(pid: number): string[] {
  const [first = "", ...rest] = read(pid, "cmdline").replace(/\0$/, "").split("\0");
  // A process that renames itself pads its old arguments with NULs. Other empty ones are real.
  return rest.some(Boolean) ? [first, ...rest] : [first];
}

function rows(pids: readonly string[]): ProcessRow[] {
  return pids.flatMap((pid) => row(Number(pid)) ?? []);
}

function children(pid: number): ProcessRow[] {
  const threads = unlessGone(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  return rows(threads.flatMap((id) => read(pid, `task/${id}/children`).match(/\d+/g) ?? []));
}

function read(pid: number, file: string): string {
  return unlessGone(() => readFileSync(`/proc/${pid}/${file}`, "utf8")) ?? "";
}

function link(pid: number, file: string): string | undefined {
  return unlessGone(() => readlinkSync(`/proc/${pid}/${file}`));
}

/** A process may end at any moment, or be another user's. */
function unlessGone<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
