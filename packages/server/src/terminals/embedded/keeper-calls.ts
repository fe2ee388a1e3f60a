import type { LiveScreen, ReadRequest, TerminalSize } from "../engine.js";
import type { Key } from "../keys.js";

export interface TerminalRequest {
  command: readonly [string, ...string[]];
  cwd: string;
  env: Record<string, string>;
  size: TerminalSize;
}

/** What the server asks of the keeper. Calls run in the order in which they were made. */
export interface KeeperCalls {
  /** Comes first. The keeper is read from standard input, so it cannot resolve a package itself. */
  load(ptyModule: string): void;
  /** Does nothing but answer. */
  ping(): void;
  /** @returns The pid of the pane's first process. */
  open(paneId: string, request: TerminalRequest): number;
  /** Hangs up and forgets the pane. One that has exited can be read until then. */
  close(paneId: string): void;
  sendText(paneId: string, text: string): void;
  paste(paneId: string, text: string): void;
  sendKeys(paneId: string, keys: readonly Key[]): void;
  read(paneId: string, request: ReadRequest): string;
  screen(paneId: string): LiveScreen;
  onAlternateScreen(paneId: string): boolean;
  setWorking(paneId: string, working: boolean): void;

  /** Starts to `draw` the pane for this viewer, in place of any other. */
  attach(paneId: string, viewerId: number, size: TerminalSize): void;
  input(paneId: string, data: string): void;
  resize(paneId: string, size: TerminalSize): void;
  drained(paneId: string): void;
  detach(paneId: string): void;
}

/** What the keeper tells the server. No program ever waits for one of these to be answered. */
export interface ServerCalls {
  output(paneIds: string[]): void;
  /** Comes after the pane's last `draw`. */
  exited(paneId: string, status: number): void;
  /** @returns Whether the viewer has room for more. If not, `drained` follows. */
  draw(paneId: string, viewerId: number, text: string): boolean;
}
