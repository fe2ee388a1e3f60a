import type { Environment, Screen } from "@nagi/core";
import type { Standing } from "@nagi/protocol";

/** `embedded` runs panes in a process that ends with the server; `tmux` runs them in a private tmux server. */
export type EngineKind = "embedded" | "tmux";

export interface TerminalSize {
  columns: number;
  rows: number;
}

/** What the server decides about a new pane, whoever asked for it. */
export interface PaneIdentity {
  paneId: string;
  /** An id that the engine has not seen starts a new workspace. */
  workspaceId: string;
  /** The whole environment. The engine replaces only what describes the terminal (`TERM`, ...). */
  env: Environment;
}

export interface SpawnRequest extends PaneIdentity {
  /** Must exist. */
  cwd: string;
  /** The program to run, never read by a shell. Default: the user's shell (`SHELL` in `env`). */
  argv?: readonly string[];
  /**
   * Run the user's shell once `argv` ends, where the default is to end the pane. The program gets
   * a foreground process group of its own, and its end is told by {@link EngineHost.commandEnded}.
   */
  thenShell?: boolean;
  /** Text to print before anything starts, such as why a conversation was not resumed. */
  notice?: string;
  /** With `thenShell`: text to print before the shell if the program fails or cannot be found. */
  failureNotice?: string;
  /** Where to put the pane in an existing workspace. Default: wherever there is most room. */
  split?: Split;
  /**
   * The pane exists: end all that runs in it, and only then start. It keeps its place, size and
   * attached terminals, but may lose its scrollback. If this fails, close the pane.
   */
  replace?: boolean;
}

export interface Split {
  targetPaneId: string;
  direction: "right" | "down";
  /** The share that the target keeps, between 0 and 1. Default: 0.5. */
  ratio?: number;
}

/** A running pane. */
export interface EnginePane {
  paneId: string;
  workspaceId: string;
  /** Its first process, which leads the terminal's processes. Only `replace` changes it. */
  pid: number;
  /** Where it was started. */
  cwd: string;
}

export interface PaneExit {
  /** `closed`: the user closed it with a tmux key. `exited`: its process ended. */
  reason: "exited" | "closed";
  /** The exit status, or 128 plus the number of the signal. Absent when `closed`. */
  status?: number;
}

/** The server's side of an engine. Nothing is called until `start` has resolved, or after `stop`. */
export interface EngineHost {
  /**
   * Gives its ids and variables to a pane that the user made with a tmux key, and that waits for
   * them. Only the server counts ids, so none repeats. A new window has no `workspaceId` yet.
   */
  claim(pane: { workspaceId?: string; cwd: string }): PaneIdentity;
  /** The pane just claimed is running. Not called for `spawn`. */
  created(pane: EnginePane): void;
  /** The screen, title or progress may have changed. Only a spinner's change is ever told late. */
  output(paneId: string): void;
  /** The program of a `thenShell` pane ended (127: not found). Its shell is about to start. */
  commandEnded(paneId: string, status: number): void;
  /**
   * The pane is gone. Not called for `close`, `stop` or a lost engine. A `read` or `screen` that
   * is started inside this call still sees all of the pane's output.
   */
  exited(paneId: string, exit: PaneExit): void;
  /** The user moved to another pane. Not called for `focus`. */
  focused(paneId: string): void;
  /** The panes in front of a user now: current in an attached terminal not known to be unfocused. */
  viewed(paneIds: readonly string[]): void;
  /** The user rearranged or resized the panes of a workspace, so its `layout` is worth saving. */
  layoutChanged(workspaceId: string): void;
  /** What holds the terminals has stopped answering, or answers again. Embedded only. */
  stalled(stalled: boolean): void;
  /** Every pane went at once, and not by the user's choice. The engine is spent: open another. */
  lost(reason: string): void;
}

export interface ReadRequest {
  /**
   * `visible` and `detection`: the bottom screenful. `recent`: the last rows, scrollback included.
   * `recent_unwrapped`: the same with wrapped rows joined.
   */
  source: "visible" | "recent" | "recent_unwrapped" | "detection";
  /** For the two recent sources. Default: 80. At most 1000. */
  lines?: number;
  /** `ansi` keeps colours and styles. Default: `text`. */
  format?: "text" | "ansi";
}

/** The bottom screenful wherever the user has scrolled, with the last title and progress, or "". */
export type LiveScreen = Required<Omit<Screen, "styled">>;

/** What a pane's border says. All of it is shown as plain text. */
export interface PaneDecoration {
  /** The agent's or the pane's name. Default: `shell`. */
  name?: string;
  /** Leave out for a pane with no agent. */
  status?: Standing;
  /** What the totals count it as. Default: its status. */
  need?: Standing;
  /** Its repository and branch. */
  checkout?: string;
  /** Shown in place of the status word. */
  statusLabel?: string;
  /** What it is about, shown after the status. */
  label?: string;
}

/** What the status line says about a workspace. */
export interface WorkspaceDecoration {
  name: string;
  /** What the user presses or types to go there. Default: its place in the line. */
  number?: number;
  /** That of its most urgent pane. `unknown` is not shown. */
  status?: Standing;
}

/** Where a request came from. With neither field, it is meant for the terminal used last. */
export interface Asker {
  /** The terminal in which a key was pressed, as {@link KeyBinding} commands are told it. */
  view?: string;
  /** The id of the pane that the caller runs in. */
  pane?: string;
}

/** Where an attached terminal's bytes go. */
export interface TerminalSink {
  /** Returns false when it is full. Output is then skipped until `drained`, which repaints. */
  write(data: string): boolean;
  /** The pane ended, or another terminal attached to it and took over. */
  end(): void;
}

export interface AttachedTerminal {
  /** What the user typed. */
  input(data: string): void;
  resize(size: TerminalSize): void;
  /** The sink has room again. */
  drained(): void;
  /** Stops the output. The caller resets the user's terminal. */
  detach(): void;
}

export interface AttachOptions {
  /** The prefix will not reach the terminal. */
  prefixTaken?: boolean;
  /**
   * The client has keys and a bar of its own, so the engine draws no status line. That bar names
   * one pane, so the terminal is never moved, and is detached if another pane comes in front.
   */
  bare?: boolean;
}

/** How a user's terminal reaches a pane. */
export type Attachment =
  /** `open` repaints the screen and its modes, then passes the pane's output through. */
  | { kind: "stream"; open(size: TerminalSize, sink: TerminalSink): AttachedTerminal }
  /** The client runs this in the user's terminal. */
  | { kind: "command"; argv: string[] };

export interface TerminalReader {
  /** Lines joined by `\n`, without trailing blanks. */
  read(request: ReadRequest): Promise<string>;
  screen(): Promise<LiveScreen>;
  /** While its agent works, {@link EngineHost.output} may leave out its spinner's frames. */
  setWorking(working: boolean): void;
  /** Whether the program is on the alternate screen, from which nothing enters the scrollback. */
  onAlternateScreen(): Promise<boolean>;
}

/** Text to paste, and keys to press after it, such as `enter`, `ctrl+c` or `f1`. */
export interface Input {
  text?: string;
  keys?: readonly string[];
}

/** Input keeps the order of the calls. */
export interface Keyboard {
  /** Sends text as it is. */
  sendText(text: string): Promise<void>;
  /**
   * The paste is bracketed if the program asked for that. The keys go in the same write, since an
   * agent may open a menu for a long paste that comes alone. With an `invalid_key`, nothing is sent.
   */
  type(input: Input): Promise<void>;
}

export type Terminal = TerminalReader & Keyboard;

/** A terminal that is the user's own. Nagi reads it and types there, and never opens or closes it. */
export interface GuestTerminal extends Terminal {
  /** Brings the next two up to date. */
  refresh(): Promise<void>;
  /** Whether the user has a terminal attached that `focus` could move. */
  readonly hasClient: boolean;
  /** Whether that terminal is here. */
  readonly inFront: boolean;
  /** Moves the terminal that the user used last here. @returns Whether there is one. */
  focus(): Promise<boolean>;
  /** What shows it in a new terminal. */
  readonly attachCommand: string[];
}

export interface TerminalFocus {
  /** Makes the pane current, and shows it in the one terminal that asked. */
  focus(paneId: string, origin?: Asker): Promise<void>;
  /** The pane that the asking terminal is at, for an engine that moves terminals itself. */
  paneInFront?(origin?: Asker): Promise<string | undefined>;
  /** Makes the pane current for a new terminal. */
  attach(paneId: string, options?: AttachOptions): Promise<Attachment>;
}

export interface TerminalOwner {
  /** Returns the panes that outlived an earlier server, to be adopted in place of a restore. */
  start(host: EngineHost): Promise<EnginePane[]>;
  /** Does not move the focus. A program that cannot be found exits with 127. */
  spawn(request: SpawnRequest): Promise<EnginePane>;
  /** Hangs up, kills what ignores that, and resolves when the terminal's processes are gone. */
  close(paneId: string): Promise<void>;
  /** The arrangement of a workspace's panes, as an opaque value to save. */
  layout?(workspaceId: string): Promise<string | undefined>;
  /** Call when the workspace's panes are spawned. A layout that does not fit them is ignored. */
  restoreLayout?(workspaceId: string, layout: string): Promise<void>;
  /** Changes {@link EngineOptions.prefix}, for an engine that reads keys itself. */
  setPrefix?(prefix: string): Promise<void>;
  /** `keep` leaves the panes to the next server. The embedded engine cannot, and ends them. */
  stop(panes: "end" | "keep"): Promise<void>;
}

/** For an engine that draws borders. Both are cheap to repeat with the same value. */
export interface Decorator {
  decoratePane?(paneId: string, decoration: PaneDecoration): void;
  decorateWorkspace?(workspaceId: string, decoration: WorkspaceDecoration): void;
}

/** Runs the terminals of Nagi's own panes. It knows nothing of agents or the saved session. */
export interface Engine extends TerminalFocus, TerminalOwner, Decorator {
  readonly kind: EngineKind;
  /** Once the pane is gone, reading and typing reject with `pane_not_found`, as focusing does. */
  terminal(paneId: string): Terminal;
}

/** A key, pressed after the prefix, that runs a command. `NAGI_VIEW` names the terminal to it. */
export interface KeyBinding {
  /** A character, or a name such as `tab`. */
  key: string;
  /** A word for the status line, such as `agents`. */
  hint: string;
  argv: readonly string[];
  /** Variables for the command, such as the server's socket. */
  env?: Readonly<Record<string, string>>;
  /**
   * Give it the whole terminal, whose pane then does not count as viewed.
   * Otherwise it runs unseen, and what it prints is flashed.
   */
  popup?: boolean;
}

export interface EngineOptions {
  /** An owner-only folder of this server's own, the same on every start. Created if missing. */
  directory: string;
  /** Where tmux is looked for, and what commands run by keys inherit. Default: `process.env`. */
  env?: Environment;
  /** The size of a workspace until a terminal attaches. Default: 120 by 40. */
  size?: TerminalSize;
  /** tmux: the prefix key. Default: `ctrl+space`, which agents and shells need least. */
  prefix?: string;
  /** tmux: keys beside the built-in ones, which they replace if the key is the same. */
  bindings?: readonly KeyBinding[];
}

export const DEFAULT_SIZE: TerminalSize = { columns: 120, rows: 40 };
