import { procSource } from "./proc-source.js";
import type {
  ForegroundGroup,
  ProcessInfo,
  ProcessInspector,
  ProcessState,
} from "./process-info.js";
import type { ProcessRow, ProcessSource, ProcessTable } from "./process-table.js";
import { psSource } from "./ps-source.js";

/** An agent is near the top of its group, and a parallel build below it can be any size. */
const MAX_GROUP_SIZE = 32;

export function createProcessInspector(
  source: ProcessSource = process.platform === "linux" ? procSource() : psSource(),
): ProcessInspector {
  async function environment(
    pid: number,
    names: readonly string[],
  ): Promise<Record<string, string>> {
    const entries = await source.environment(pid);
    const found: Record<string, string> = {};
    for (const name of names) {
      const entry = entries.find((each) => each.startsWith(`${name}=`));
      if (entry !== undefined) found[name] = entry.slice(name.length + 1);
    }
    return found;
  }

  async function describe(row: ProcessRow, table: ProcessTable): Promise<ProcessInfo> {
    const { pid, parentPid, pgid, comm } = row;
    const [program, { NAGI_AGENT: agentOverride }] = await Promise.all([
      table.program(pid),
      environment(pid, ["NAGI_AGENT"]),
    ]);
    const terminal = row.foregroundPgid > 0 ? row.session : undefined;
    return { pid, parentPid, pgid, comm, ...program, agentOverride, terminal };
  }

  return {
    splitsArguments: source.splitsArguments,
    costly: source.costly,

    async foreground(panePid: number): Promise<ForegroundGroup | undefined> {
      const table = await source.table();
      const pane = table.row(panePid);
      if (!pane || pane.foregroundPgid <= 0) return undefined;
      const members = foregroundMembers(pane, table);
      const processes = await Promise.all(members.map((row) => describe(row, table)));
      const inner = members
        .flatMap(({ pid }) => table.children(pid))
        .find(({ session, foregroundPgid }) => session !== pane.session && foregroundPgid > 0);
      const busy = members.some((member) => member.busy);
      return { pgid: pane.foregroundPgid, processes, busy, innerPid: inner?.pid };
    },

    async inForeground(panePid: number, pid: number): Promise<boolean> {
      const [pane, row] = await Promise.all([source.row(panePid), source.row(pid)]);
      return row !== undefined && row.state !== "gone" && row.pgid === pane?.foregroundPgid;
    },

    async state(pid: number): Promise<ProcessState> {
      return (await source.row(pid))?.state ?? "gone";
    },

    ancestors: async (pid) => ancestorsOf(pid, await source.table()),

    async namedAncestors(pid: number): Promise<ProcessRow[]> {
      const table = await source.table();
      return [pid, ...ancestorsOf(pid, table)].flatMap((each) => table.row(each) ?? []);
    },

    async lineage(pid: number, topPid: number): Promise<ProcessInfo[]> {
      const table = await source.table();
      const pids = [pid, ...ancestorsOf(pid, table)];
      const rows = pids.slice(0, pids.indexOf(topPid) + 1).flatMap((each) => table.row(each) ?? []);
      return Promise.all(rows.reverse().map((row) => describe(row, table)));
    },

    cwd: (pid) => source.cwd(pid),
    startTime: (pid) => source.startTime(pid),
    environment,

    async sessionMembers(name: string): Promise<{ pid: number; leader: number }[]> {
      const members: { pid: number; leader: number }[] = [];
      for (const { pid, session } of (await source.table()).all()) {
        // `ps` names a session by its terminal, and not by its leader.
        const leader = Number(session);
        if (leader > 0 && (await environment(pid, [name]))[name] === session) {
          members.push({ pid, leader });
        }
      }
      return members;
    },

    async terminalProcesses(panePids: readonly number[]): Promise<number[]> {
      const table = await source.table();
      const sessions = new Set(panePids.map((pid) => sessionLedBy(pid, table)));
      return table
        .all()
        .filter(
          (row) =>
            (sessions.has(row.session) || panePids.includes(row.pid)) && row.state !== "gone",
        )
        .map((row) => row.pid);
    },
  };
}

function ancestorsOf(pid: number, table: ProcessTable): number[] {
  const chain = new Set<number>();
  let parent = table.row(pid)?.parentPid;
  while (parent && !chain.has(parent)) {
    chain.add(parent);
    parent = table.row(parent)?.parentPid;
  }
  return [...chain];
}

/** Walks down from the pane's first process, so the cost does not grow with the machine's load. */
function foregroundMembers(pane: ProcessRow, table: ProcessTable): ProcessRow[] {
  const pgid = pane.foregroundPgid;
  const members: ProcessRow[] = [];
  const queue = [pane];
  for (const row of queue) {
    const inGroup = row.pgid === pgid;
    if (inGroup && row.state !== "gone") members.push(row);
    if (members.length === MAX_GROUP_SIZE) break;
    const below = table.children(row.pid);
    queue.push(...below.filter((child) => !inGroup || child.pgid === pgid));
  }
  return members.sort((a, b) => Number(b.pid === pgid) - Number(a.pid === pgid));
}

function sessionLedBy(pid: number, table: ProcessTable): string | undefined {
  const row = table.row(pid);
  // On Linux a session keeps its leader's pid as its id, even when the leader has gone.
  if (!row) return String(pid);
  // A pane that was forked this instant is still in the session of the server that forked it.
  return row.session === table.row(row.parentPid)?.session ? undefined : row.session;
}
