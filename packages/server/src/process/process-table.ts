/** `stopped` is what Ctrl-Z leaves. A zombie is `gone`. */
export type ProcessState = "running" | "stopped" | "gone";

export interface ProcessRow {
  pid: number;
  parentPid: number;
  /** Its process group. */
  pgid: number;
  /** The group in the foreground of its terminal. Not positive without one. */
  foregroundPgid: number;
  /** The system's name for its process session, which the processes of one terminal share. */
  session: string;
  state: ProcessState;
  /** It is computing, or waits for a processor or the disk. */
  busy: boolean;
  /** The kernel's name for it, which Linux cuts to 15 bytes. */
  comm: string;
  /** Its arguments as one line, where a row has them at no further cost. */
  command?: string;
}

/** The system's processes at about one moment. */
export interface ProcessTable {
  row(pid: number): ProcessRow | undefined;
  children(pid: number): ProcessRow[];
  all(): ProcessRow[];
  /** What a process of this table runs. */
  program(pid: number): Promise<Program>;
}

export interface Program {
  /** On macOS `ps` loses the boundaries, so an argument with spaces arrives in pieces. */
  argv: string[];
  /** `split`: in such pieces, except the paths of its program and script. `unread`: only its name. */
  argvIs?: "split" | "unread";
  /** The file that is running, where the system tells. */
  executable?: string;
  /** Where its command and, under an interpreter, its script lead once links are followed. */
  realPaths?: string[];
  /** The process's name, where this is better than its row's. */
  comm?: string;
}

export type ProcessInfo = Pick<ProcessRow, "pid" | "parentPid" | "pgid" | "comm"> &
  Program & {
    /** `NAGI_AGENT` in its environment. */
    agentOverride?: string;
    /** Equal for the processes of one terminal. Absent for a process that has none. */
    terminal?: string;
  };

/** How one operating system shows its processes. */
export interface ProcessSource {
  /** Whether an argument with spaces arrives in pieces. */
  readonly splitsArguments: boolean;
  /** Whether each answer takes a run of another program, so that few should be asked for. */
  readonly costly: boolean;
  /** Every process. */
  table(): Promise<ProcessTable>;
  /** One process, which may cost far less than the table. */
  row(pid: number): Promise<ProcessRow | undefined>;
  /** The `NAME=value` entries that it started with. */
  environment(pid: number): Promise<readonly string[]>;
  /** When it started, as text that tells it from a later process with the same pid. */
  startTime(pid: number): Promise<string | undefined>;
  /** The same by the wall clock, to within a second or two. */
  startedAt?(pid: number): Promise<number | undefined>;
  cwd(pid: number): Promise<string | undefined>;
  /** What only `/proc` tells. */
  readonly linux?: {
    /** Every pid, for far less than the table costs. */
    pids(): number[];
    /** When it started, as `/proc/<pid>/stat` has it. */
    startTicks(pid: number): string | undefined;
    /** Whether it runs as this user. */
    isOwn(pid: number): boolean;
    /** The file that is its standard output. */
    outputOf(pid: number): string | undefined;
    /** Whether it sees other files, processes, users or networks than this process does, and still runs. */
    isConfined(pid: number): boolean;
  };
}

export function isBusyState(code: string): boolean {
  return /^[RDU]/.test(code);
}

/** Reads a state as both `/proc` and `ps` print it. On macOS, `E` marks one that is exiting. */
export function stateOf(code: string): ProcessState {
  if (/^[ZX]|E/.test(code)) return "gone";
  return code.startsWith("T") ? "stopped" : "running";
}

/** Whether a process has the keyboard of the terminal whose first process is `root`. */
export function isInForeground(root: ProcessRow | undefined, row: ProcessRow | undefined): boolean {
  return row !== undefined && row.state !== "gone" && row.pgid === root?.foregroundPgid;
}
