export interface ProcessInfo {
  pid: number;
  parentPid: number;
  /** Its process group. */
  pgid: number;
  /** The kernel's name for it, which Linux cuts to 15 bytes. */
  comm: string;
  /** On macOS `ps` loses the boundaries, so an argument with spaces arrives in pieces. */
  argv: string[];
  /** `split`: in such pieces, except the paths of its program and script. `unread`: only its name. */
  argvIs?: "split" | "unread";
  /** The file that is running, where the system tells. */
  executable?: string;
  /** Where its command and, under an interpreter, its script lead once links are followed. */
  realPaths?: string[];
  /** `NAGI_AGENT` in its environment. */
  agentOverride?: string;
  /** Equal for the processes of one terminal. Absent for a process that has none. */
  terminal?: string;
}

/** The job that a pane's keyboard goes to. */
export interface ForegroundGroup {
  pgid: number;
  /** The leader first, then parents before their children. */
  processes: ProcessInfo[];
  /** One of them is computing, or waits for a processor or the disk. */
  busy: boolean;
  /** The first process of another terminal that one of them has opened, as `script` does. */
  innerPid?: number;
}

/** `stopped` is what Ctrl-Z leaves. A zombie is `gone`. */
export type ProcessState = "running" | "stopped" | "gone";

/**
 * Reads the process table. A process that has ended gives an empty answer, never an error. A call
 * rejects only if the system does not answer in time.
 */
export interface ProcessInspector {
  /** Whether an argument with spaces arrives in pieces. */
  readonly splitsArguments: boolean;
  /** Whether each answer takes a run of another program, so that few should be asked for. */
  readonly costly: boolean;
  /** The foreground group of the terminal whose session `panePid` leads. */
  foreground(panePid: number): Promise<ForegroundGroup | undefined>;
  /** Whether `pid` is in that group. Far cheaper than listing it. */
  inForeground(panePid: number, pid: number): Promise<boolean>;
  state(pid: number): Promise<ProcessState>;
  /** Its parent, that one's parent, and so on. */
  ancestors(pid: number): Promise<number[]>;
  /** It and then its parents, each with its group and name. */
  namedAncestors(pid: number): Promise<Pick<ProcessInfo, "pid" | "pgid" | "comm">[]>;
  /** The processes from `topPid` down to `pid`, each the parent of the next. */
  lineage(pid: number, topPid: number): Promise<ProcessInfo[]>;
  cwd(pid: number): Promise<string | undefined>;
  /** When it started, as text that tells it from a later process with the same pid. */
  startTime(pid: number): Promise<string | undefined>;
  /** The named variables, as they were when it started. */
  environment(pid: number, names: readonly string[]): Promise<Record<string, string>>;
  /** The processes whose variable `name` holds the pid that leads, or led, their session. Linux only. */
  sessionMembers(name: string): Promise<{ pid: number; leader: number }[]>;
  /** The live processes of the terminals that these pids lead. Daemons have left those. */
  terminalProcesses(panePids: readonly number[]): Promise<number[]>;
}
