import { procSource } from "./proc-source.js";
import {
  isInForeground,
  type ProcessInfo,
  type ProcessRow,
  type ProcessSource,
  type ProcessTable,
} from "./process-table.js";
import { psSource } from "./ps-source.js";

/** An agent is near the top of its group, and a parallel build below it can be any size. */
const MAX_GROUP_SIZE = 32;

/** The job that a terminal's keyboard goes to. */
export interface ForegroundGroup {
  pgid: number;
  /** The leader first, then parents before their children. */
  processes: ProcessInfo[];
  /** One of them is computing, or waits for a processor or the disk. */
  busy: boolean;
  /** The first process of another terminal that one of them has opened, as `script` does. */
  innerPid?: number;
}

/**
 * Reads the process table. A process that has ended gives an empty answer, never an error. A call
 * rejects only if the system does not answer in time.
 */
export class ProcessInspector {
  constructor(
    readonly source: ProcessSource = process.platform === "linux" ? procSource() : psSource(),
  ) {}

  /** The foreground group of the terminal whose first process is `rootPid`. */
  async foreground(rootPid: number): Promise<ForegroundGroup | undefined> {
    const table = await this.source.table();
    const root = table.row(rootPid);
    if (!root || root.foregroundPgid <= 0) return undefined;
    const members = foregroundMembers(root, table);
    const processes = await Promise.all(members.map((row) => this.#describe(row, table)));
    const inner = members
      .flatMap(({ pid }) => table.children(pid))
      .find(({ session, foregroundPgid }) => session !== root.session && foregroundPgid > 0);
    const busy = members.some((member) => member.busy);
    return { pgid: root.foregroundPgid, processes, busy, innerPid: inner?.pid };
  }

  /** Whether `pid` is in that group. Far cheaper than listing it. */
  async inForeground(rootPid: number, pid: number): Promise<boolean> {
    const [root, row] = await Promise.all([this.source.row(rootPid), this.source.row(pid)]);
    return isInForeground(root, row);
  }

  async pids(): Promise<number[]> {
    return this.source.linux?.pids() ?? (await this.source.table()).all().map(({ pid }) => pid);
  }

  /** Whether the process that had this pid and start time still runs. */
  async stillRuns(pid: number, started: string): Promise<boolean> {
    return (await this.state(pid)) !== "gone" && (await this.source.startTime(pid)) === started;
  }

  async state(pid: number): Promise<ProcessRow["state"]> {
    return (await this.source.row(pid))?.state ?? "gone";
  }

  /** It and then its parents, each with its group and name. */
  async withAncestors(pid: number): Promise<ProcessRow[]> {
    return chainFrom(pid, await this.source.table());
  }

  /** The processes from `topPid` down to `pid`, each the parent of the next. */
  async lineage(pid: number, topPid: number): Promise<ProcessInfo[]> {
    const table = await this.source.table();
    const chain = chainFrom(pid, table);
    const rows = chain.slice(0, chain.findIndex((row) => row.pid === topPid) + 1);
    return Promise.all(rows.reverse().map((row) => this.#describe(row, table)));
  }

  /** The named variables, as they were when it started. */
  async environment(pid: number, names: readonly string[]): Promise<Record<string, string>> {
    const entries = await this.source.environment(pid);
    const found: Record<string, string> = {};
    for (const name of names) {
      const entry = entries.find((each) => each.startsWith(`${name}=`));
      if (entry !== undefined) found[name] = entry.slice(name.length + 1);
    }
    return found;
  }

  /** The processes whose variable `name` holds the pid that leads, or led, their terminal. Linux only. */
  async terminalMembers(name: string): Promise<{ pid: number; leader: number }[]> {
    const members: { pid: number; leader: number }[] = [];
    for (const { pid, session } of (await this.source.table()).all()) {
      // `ps` names a process session by its terminal, and not by its leader.
      const leader = Number(session);
      const isMember = leader > 0 && (await this.environment(pid, [name]))[name] === session;
      if (isMember) members.push({ pid, leader });
    }
    return members;
  }

  /** The live processes of the terminals that these pids lead. Daemons have left those. */
  async terminalProcesses(rootPids: readonly number[]): Promise<number[]> {
    const table = await this.source.table();
    const sessions = new Set(rootPids.map((pid) => sessionLedBy(pid, table)));
    const rows = table
      .all()
      .filter((row) => sessions.has(row.session) || rootPids.includes(row.pid));
    return rows.filter(({ state }) => state !== "gone").map(({ pid }) => pid);
  }

  async #describe(row: ProcessRow, table: ProcessTable): Promise<ProcessInfo> {
    const { pid, parentPid, pgid, comm } = row;
    const [program, { NAGI_AGENT: agentOverride }] = await Promise.all([
      table.program(pid),
      this.environment(pid, ["NAGI_AGENT"]),
    ]);
    const terminal = row.foregroundPgid > 0 ? row.session : undefined;
    return { pid, parentPid, pgid, comm, ...program, agentOverride, terminal };
  }
}

function chainFrom(pid: number, table: ProcessTable): ProcessRow[] {
  const chain = new Map<number, ProcessRow>();
  for (let row = table.row(pid); row && !chain.has(row.pid); row = table.row(row.parentPid)) {
    chain.set(row.pid, row);
  }
  return [...chain.values()];
}

/** Walks down from the terminal's first process, so the cost does not grow with the machine's load. */
function foregroundMembers(root: ProcessRow, table: ProcessTable): ProcessRow[] {
  const pgid = root.foregroundPgid;
  const members: ProcessRow[] = [];
  const queue = [root];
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
  // On Linux a process session keeps its leader's pid as its id, even when the leader has gone.
  if (!row) return String(pid);
  // A pane that was forked this instant is still in that of the server that forked it.
  return row.session === table.row(row.parentPid)?.session ? undefined : row.session;
}
