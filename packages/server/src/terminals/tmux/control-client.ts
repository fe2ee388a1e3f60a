import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { endWithThisProcess } from "../../process/end-processes.js";
import { EngineError } from "../engine-error.js";
import { type ControlMessage, ControlParser } from "./control-parser.js";
import { type Command, commandLine } from "./syntax.js";
import type { TmuxProgram } from "./tmux-program.js";

/** A tmux that has not answered by then is hung, and callers get an error. */
const REPLY_TIMEOUT_MS = 20_000;
const CLOSE_TIMEOUT_MS = 2000;

/** tmux refused a command. The message is its own. */
export class TmuxRefusal extends Error {}

export type Unsolicited = Extract<ControlMessage, { type: "output" | "notification" }>;

interface Pending {
  resolve(lines: string[]): void;
  reject(error: Error): void;
}

/** One control-mode connection. Commands are pipelined and answered in order. */
export class ControlClient {
  /** Settles when the client has attached, or could not. */
  readonly ready: Promise<unknown>;
  readonly closed: Promise<void>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly pending: Pending[] = [];
  private attaching: Pending | undefined;
  private failure: EngineError | undefined;

  /** `listen` gets what each read brought, so that it can coalesce. */
  constructor(tmux: TmuxProgram, attach: Command, listen: (messages: Unsolicited[]) => void) {
    // Without -u, tmux replaces non-ASCII text under LANG=C. Detached, Ctrl-C does not reach it.
    const args = ["-u", ...tmux.socket, "-f", "/dev/null", "-C", ...attach];
    this.child = spawn(tmux.path, args, { env: tmux.env, cwd: "/", detached: true });
    // tmux keeps a client that has unread output. Until it goes, panes freeze and tmux cannot exit.
    endWithThisProcess(this.child);
    this.ready = expectReply((pending) => {
      this.attaching = pending;
    });

    const parser = new ControlParser();
    this.child.stdout.on("data", (chunk: Buffer) => {
      const unsolicited: Unsolicited[] = [];
      for (const message of parser.push(chunk)) {
        if (message.type === "output" || message.type === "notification") unsolicited.push(message);
        else this.settle(message.type === "reply" ? this.pending.shift() : this.attaching, message);
      }
      if (unsolicited.length > 0) listen(unsolicited);
    });

    let complaint = "";
    this.child.stderr.on("data", (chunk: Buffer) => {
      complaint = chunk.toString().trim();
    });
    // A write to a tmux that has gone fails, and its exit follows.
    this.child.stdin.on("error", () => {});
    this.child.on("exit", () => {
      // The tmux server holds these pipes too, and would otherwise keep them open.
      this.child.stdout.destroy();
      setImmediate(() => this.child.stderr.destroy());
    });
    this.closed = new Promise((resolve) => {
      const end = (cause: string): void => {
        this.failure = new EngineError("engine_unavailable", `tmux is not reachable: ${cause}`);
        for (const each of [this.attaching, ...this.pending.splice(0)]) each?.reject(this.failure);
        resolve();
      };
      this.child.on("error", (error) => end(error.message));
      this.child.on("close", () => end(complaint || "its server has gone"));
    });
  }

  /** @throws TmuxRefusal, or EngineError when tmux is gone or hung. */
  run(command: Command): Promise<string[]> {
    if (this.failure) return Promise.reject(this.failure);
    const { stdin } = this.child;
    // Each time that tmux wakes it goes over every pane, so a turn's commands travel together.
    if (!stdin.writableCorked) {
      stdin.cork();
      setImmediate(() => stdin.uncork());
    }
    stdin.write(`${commandLine(command)}\n`);
    return expectReply((pending) => this.pending.push(pending));
  }

  runAll(commands: readonly Command[]): Promise<string[][]> {
    return Promise.all(commands.map((command) => this.run(command)));
  }

  /** For commands whose failure changes nothing, such as those on a pane that has just gone. */
  async attempt(command: Command): Promise<void> {
    await this.run(command).catch(() => {});
  }

  /** Reads nothing for a moment. A stream's own `pause` would go on reading into its buffer. */
  rest(ms: number): void {
    const stdout: Readable & { _handle?: { readStop(): void; readStart(): void } | null } =
      this.child.stdout;
    stdout._handle?.readStop();
    setTimeout(() => stdout._handle?.readStart(), ms);
  }

  /** Keeps reading to the end: tmux waits for a client until its output has been taken. */
  async close(): Promise<void> {
    this.child.stdin.end();
    const timer = setTimeout(() => this.child.kill("SIGKILL"), CLOSE_TIMEOUT_MS);
    await this.closed;
    clearTimeout(timer);
  }

  private settle(pending: Pending | undefined, reply: { ok: boolean; lines: string[] }): void {
    if (reply.ok) pending?.resolve(reply.lines);
    else pending?.reject(new TmuxRefusal(reply.lines.join(" ")));
  }
}

function expectReply(register: (pending: Pending) => void): Promise<string[]> {
  let timer: NodeJS.Timeout;
  return new Promise<string[]>((resolve, reject) => {
    register({ resolve, reject });
    const giveUp = (): void =>
      reject(new EngineError("engine_unavailable", "tmux does not answer"));
    timer = setTimeout(giveUp, REPLY_TIMEOUT_MS);
  }).finally(() => clearTimeout(timer));
}
