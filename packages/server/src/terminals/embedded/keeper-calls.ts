import type { TerminalSize } from "../engine.js";
import type { EmbeddedPane } from "./embedded-pane.js";
import type { TerminalRequest } from "./pty.js";

export type PaneMethod = Exclude<keyof EmbeddedPane, "pid" | "attach" | "hangUp" | "replace">;

/** What the server asks of the keeper. Calls run in the order in which they were made. */
export interface KeeperCalls {
  /** Comes first. The keeper is read from standard input, so it cannot resolve a package itself. */
  load(ptyModule: string): void;
  /** Does nothing but answer. */
  ping(): void;
  /** @returns The pid of the pane's first process. */
  open(paneId: string, request: TerminalRequest): number;
  /** As `open`, for a pane whose processes have been ended. It keeps its size. */
  replace(paneId: string, request: TerminalRequest): number;
  /** Hangs up and forgets the pane. One that has exited can be read until then. */
  close(paneId: string): void;
  /** Calls a method of a pane, and answers with its result. */
  ask(paneId: string, method: PaneMethod, ...args: unknown[]): unknown;
  /** The same with no answer. It does nothing if the pane has gone. */
  tell(paneId: string, method: PaneMethod, ...args: unknown[]): void;
  /** Starts to `draw` the pane for this viewer, in place of any other. */
  attach(paneId: string, viewerId: number, size: TerminalSize): void;
}

/** What the keeper tells the server. No program ever waits for one of these to be answered. */
export interface ServerCalls {
  output(paneIds: string[]): void;
  /** Comes after the pane's last `draw`. */
  exited(paneId: string, status: number): void;
  /** @returns Whether the viewer has room for more. If not, `drained` follows. */
  draw(paneId: string, viewerId: number, text: string): boolean;
}
