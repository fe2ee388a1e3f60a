import type { ProcessState } from "./process-info.js";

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
  argv(pid: number): string[];
  executable(pid: number): string | undefined;
  /** A variable as it was at the process's start. */
  variable(pid: number, name: string): string | undefined;
}

/** How one operating system shows its processes. */
export interface ProcessSource {
  readonly splitsArguments: boolean;
  table(): Promise<ProcessTable>;
  cwd(pid: number): Promise<string | undefined>;
}

export function isBusyState(code: string): boolean {
  return /^[RDU]/.test(code);
}

/** Reads the first letter of a state as both `/proc` and `ps` print it. */
export function stateOf(code: string): ProcessState {
  if (/^[ZX]/.test(code)) return "gone";
  return code.startsWith("T") ? "stopped" : "running";
}
