import { constants } from "node:os";

export interface Size {
  columns: number;
  rows: number;
}

/** Ends a half-sent sequence, and undoes every mode that a pane or a killed tmux may have left on. */
export const RESET_MODES: string = [
  "\x18\x1b[?2026l\x1b[<99u\x1b[?1049l\x1b[<99u\x1b[>4m\x1b7\x1b[r\x1b8\x1b[4l\x1b>\x1b(B\x1b[0 q",
  ...[1, 9, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2031].map((n) => `\x1b[?${n}l`),
  "\x1b[?7h\x1b[?25h\x1b[0m",
].join("");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
/** The most that the server lets a pane have. */
const MAX_SIDE = 1000;

export interface Use {
  input(text: string): void;
  resized(): void;
  /** What to write when the use begins, and when it ends, however it does. */
  enter: string;
  undo: string;
}

/** The user's terminal. It has one use at a time, and is left as it was found, even on a signal. */
export class Terminal {
  /** Runs on a signal, before the process exits. */
  onSignal: (() => Promise<unknown>) | undefined;
  #use: Use | undefined;
  #undo = "";
  #unread = "";

  constructor() {
    const end = (signal: (typeof SIGNALS)[number]): void => {
      void Promise.resolve(this.onSignal?.()).finally(() =>
        process.exit(128 + constants.signals[signal]),
      );
    };
    for (const signal of SIGNALS) process.on(signal, end);
    process.on("exit", () => this.release());
    process.stdout.on("resize", () => this.#use?.resized());
    process.stdin
      .pause()
      .setEncoding("utf8")
      .on("data", (text: string) => {
        if (this.#use) this.#use.input(text);
        else if (text.includes("\x03")) end("SIGINT");
        else this.#unread += text;
      })
      .on("end", () => end("SIGHUP"))
      .on("error", () => end("SIGHUP"));
  }

  /** A terminal whose size was never set reports zero. */
  get size(): Size {
    const { columns, rows } = process.stdout;
    return { columns: Math.min(columns || 80, MAX_SIDE), rows: Math.min(rows || 24, MAX_SIDE) };
  }

  write(text: string): void {
    if (text !== "") process.stdout.write(text);
  }

  /** Ends the use before it, and hands this one what was typed in between. */
  take(use: Use): void {
    this.write(this.#undo + use.enter);
    this.#use = use;
    this.#undo = use.undo;
    process.stdin.setRawMode(true).resume();
    const unread = this.#unread;
    this.#unread = "";
    if (unread) use.input(unread);
  }

  /** Leaves the screen as it is, and keeps keys for the next use, starting with `unread`. */
  hold(unread = ""): void {
    this.#use = undefined;
    this.#unread = unread;
  }

  /** Undoes the last use's modes now. */
  reset(): void {
    this.write(this.#undo);
    this.#undo = "";
  }

  /** Gives the terminal back, to the shell or to tmux. */
  release(): void {
    this.hold();
    this.reset();
    process.stdin.pause();
    if (process.stdin.isRaw) process.stdin.setRawMode(false);
  }
}
