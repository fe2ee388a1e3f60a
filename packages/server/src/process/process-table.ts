import type { ProcessInfo, ProcessState } from "./process-info.js";

export interface ProcessRow {
  pid: number;
  parentPid: number;
  pgid: number;
  /** The group in the foreground of its terminal. Not positive without one. */
  foregroundPgid: number;
  /** Equal for the processes of one terminal session. */
  session: string;
  state: ProcessState;
  /** It is computing, or waits for a processor or the disk. */
  busy: boolean;
  comm: string;
}

/** The system's processes at about one moment. */
export interface ProcessTable {
  row(pid: number): ProcessRow | undefined;
  children(pid: number): ProcessRow[];
  all(): ProcessRow[];
  /** What a process of this table runs. */
  program(pid: number): Promise<Program>;
}

export type Program = Pick<ProcessInfo, "argv" | "argvIs" | "executable" | "realPaths"> & {
  /** The process's name, where this is better than its row's. */
  comm?: string;
};

/** How one operating system shows its processes. */
export interface ProcessSource {
  readonly splitsArguments: boolean;
  readonly costly: boolean;
  /** Every process. */
  table(): Promise<ProcessTable>;
  /** One process, which may cost far less than the table. */
  row(pid: number): Promise<ProcessRow | undefined>;
  /** The `NAME=value` entries that it started with. */
  environment(pid: number): Promise<readonly string[]>;
  startTime(pid: number): Promise<string | undefined>;
  cwd(pid: number): Promise<string | undefined>;
}

export function isBusyState(code: string): boolean {
  return /^[RDU]/.test(code);
}

/** Reads a state as both `/proc` and `ps` print it. On macOS, `E` marks one that is exiting. */
export function stateOf(code: string): ProcessState {
  if (/^[ZX]|E/.test(code)) return "gone";
  return code.startsWith("T") ? "stopped" : "running";
}
