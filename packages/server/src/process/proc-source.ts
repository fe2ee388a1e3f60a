import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { uptime } from "node:os";
import type { ProcessRow, ProcessSource, Program } from "./process-table.js";
import { isBusyState, stateOf } from "./process-table.js";
import { realPathsOf } from "./program-paths.js";

const DELETED = " (deleted)";
const TICK_MS = 10;
const NAMESPACES = ["ns/mnt", "ns/net", "ns/pid", "ns/user"];

let boot: string | undefined;

/** Linux. `/proc` is memory, so blocking reads are cheaper than a trip to the thread pool. */
export function procSource(): ProcessSource {
  // Kernels built without CONFIG_PROC_CHILDREN leave only a scan of every process.
  const listsChildren = existsSync(`/proc/self/task/${process.pid}/children`);
  let scanned: ProcessRow[] | undefined;

  /** Panes that are closed together share one scan. */
  function all(): ProcessRow[] {
    if (!scanned) {
      scanned = rows(pidNames());
      process.nextTick(() => {
        scanned = undefined;
      });
    }
    return scanned;
  }

  const scanFor = (pid: number): ProcessRow[] => all().filter(({ parentPid }) => parentPid === pid);
  return {
    splitsArguments: false,
    costly: false,
    table: async () => ({ row, all, children: listsChildren ? children : scanFor, program }),
    row: async (pid) => row(pid),
    environment: async (pid) => read(pid, "environ").split("\0"),
    startTime,
    startedAt,
    cwd,
    linux: {
      pids: () => pidNames().map(Number),
      startTicks,
      isOwn: (pid) => unlessGone(() => statSync(`/proc/${pid}`).uid) === process.getuid?.(),
      outputOf: (pid) => linkedFile(pid, "fd/1"),
      isConfined: (pid) =>
        NAMESPACES.some((link) => linkedFile(pid, link) !== linkedFile(process.pid, link)) &&
        (row(pid)?.state ?? "gone") !== "gone",
    },
  };
}

function pidNames(): string[] {
  return readdirSync("/proc").filter((name) => /^\d+$/.test(name));
}

async function program(pid: number): Promise<Program> {
  const executable = linkedFile(pid, "exe");
  const command = { argv: argv(pid), executable };
  // It has started another program meanwhile, so the arguments may be those of either.
  if (linkedFile(pid, "exe") !== executable) return { argv: [""] };
  return { ...command, realPaths: await realPathsOf(command, () => cwd(pid)) };
}

async function cwd(pid: number): Promise<string | undefined> {
  return linkedFile(pid, "cwd");
}

function startTicks(pid: number): string | undefined {
  return read(pid, "stat").split(")").at(-1)?.split(" ")[20];
}

async function startedAt(pid: number): Promise<number | undefined> {
  const ticks = startTicks(pid);
  return ticks ? Date.now() - uptime() * 1000 + Number(ticks) * TICK_MS : undefined;
}

/** Clock ticks since the machine started, and which of its starts that was. */
async function startTime(pid: number): Promise<string | undefined> {
  const ticks = startTicks(pid);
  boot ??= unlessGone(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8"));
  return ticks && boot ? `${ticks} ${boot.trim()}` : undefined;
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

/** The kernel adds a word to the path of a deleted file, such as an agent that updated itself. */
function linkedFile(pid: number, link: string): string | undefined {
  const path = unlessGone(() => readlinkSync(`/proc/${pid}/${link}`));
  return path?.endsWith(DELETED) && !existsSync(path) ? path.slice(0, -DELETED.length) : path;
}

/** A process may end at any moment, or be another user's. */
function unlessGone<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
