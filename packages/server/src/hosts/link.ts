import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { Duplex } from "node:stream";
import type { Environment } from "@nagi/core";
import * as wire from "@nagi/protocol";
import { signal } from "../process/end-processes.js";
import { explainEnd, HostFault, pipeCommand, pipeEnvironment } from "./command.js";

const GREETING_MS = 20_000;
/** What a login shell may print before the greeting. */
const MAX_BANNER_LINES = 1000;
const MAX_STDERR_LENGTH = 4096;
/** Requests that the host has not taken. */
const MAX_UNSENT_BYTES = 16 * 1024 * 1024;
/** A host is read no faster than this, so a flood waits in its own pipe. */
const BYTES_PER_MS = 2000;
const LINE_COST_BYTES = 1000;
const BURST_MS = 100;
const NEWLINE = 0x0a;

/** One process that leads to `nagi host pipe` on a host, and the connections that it carries. */
export class Link {
  /** Why it ended. */
  fault: HostFault | undefined;
  /** Resolves when Nagi has greeted, or the link has ended. */
  readonly settled: Promise<void>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #channels = new Map<number, Duplex>();
  readonly #lines = new wire.LineSplitter(wire.MAX_FRAME_BYTES);
  #settle = (): void => {};
  #greeted = false;
  #bannerLines = 0;
  #lastChannel = 0;
  /** When all that was read so far will be paid for. */
  #paidAt = 0;

  constructor(
    readonly name: string,
    prefix: readonly string[],
    env: Environment,
  ) {
    const [program, ...args] = pipeCommand(prefix);
    // In a session of its own it has no terminal to ask for a password on.
    this.#child = spawn(program, args, { env: pipeEnvironment(env), cwd: "/", detached: true });
    const { stdin, stdout, stderr } = this.#child;
    const silent = `${name} did not answer within ${GREETING_MS / 1000} s. Check that it is up, and that its command asks nothing.`;
    const timer = setTimeout(() => this.end(new HostFault(silent)), GREETING_MS);
    this.settled = new Promise((resolve) => {
      this.#settle = (): void => {
        clearTimeout(timer);
        resolve();
      };
    });
    let printed = "";
    this.#child
      .on("error", ({ code }: NodeJS.ErrnoException) => {
        const missing = program.includes("/")
          ? "is not found. Give its full path"
          : "is not on the server's PATH";
        const why = code === "ENOENT" ? missing : `cannot start (${code})`;
        this.end(new HostFault(`Cannot reach ${name}: ${program} ${why}.`));
      })
      .on("close", (status) =>
        this.end(this.#greeted ? this.lost() : explainEnd(name, prefix, status, printed)),
      );
    // The command's end follows, and says more.
    stdin.on("error", () => {});
    stderr.on("data", (chunk: Buffer) => {
      printed = (printed + chunk).slice(-MAX_STDERR_LENGTH);
      this.#pace(stderr, chunk.length);
    });
    stdout.on("data", (chunk: Buffer) => {
      for (const line of this.#lines.push(chunk)) if (!this.fault) this.#receive(line);
      // Blank lines take time too.
      const lines = chunk.reduce((count, byte) => count + Number(byte === NEWLINE), 0);
      this.#pace(stdout, chunk.length + lines * LINE_COST_BYTES);
    });
  }

  /** A new connection to the host's socket. */
  open(): Duplex {
    let channel = 0;
    const stream = new Duplex({
      decodeStrings: false,
      read(): void {},
      write: (line: string, _encoding, done): void => {
        channel ||= ++this.#lastChannel;
        this.#channels.set(channel, stream);
        this.#send({ channel, line: line.trimEnd() });
        done();
      },
      destroy: (error, done): void => {
        if (this.#channels.delete(channel)) this.#send({ channel });
        done(error);
      },
    });
    return stream.on("end", () => stream.destroy());
  }

  end(fault: HostFault = this.lost()): void {
    if (!this.fault) {
      this.fault = fault;
      const { pid, stdin, stdout, stderr } = this.#child;
      // Once the command has ended and its pipes are shut, another process may have its id.
      if (pid && !(stdout.closed && stderr.closed && this.#hasExited)) signal([-pid], "SIGKILL");
      for (const stream of [stdin, stdout, stderr]) stream.destroy();
    }
    for (const stream of this.#channels.values()) stream.destroy();
    this.#settle();
  }

  lost(): HostFault {
    return new HostFault(`The link to ${this.name} is lost. Nagi keeps trying.`);
  }

  garbled(): HostFault {
    return new HostFault(
      `${this.name} sends what this Nagi cannot read. Give both machines the same version.`,
    );
  }

  get #hasExited(): boolean {
    return this.#child.exitCode !== null || this.#child.signalCode !== null;
  }

  #send(frame: wire.Frame): void {
    const { stdin } = this.#child;
    if (this.fault || stdin.writableLength > MAX_UNSENT_BYTES) this.end();
    else stdin.write(wire.encodeFrame(frame));
  }

  #receive(line: wire.Line): void {
    if (line === wire.LINE_TOO_LONG) this.end(this.garbled());
    else if (this.#greeted) this.#deliver(wire.parseFrame(line));
    else if (line === wire.PIPE_GREETING) {
      this.#greeted = true;
      this.#settle();
    } else if (line.startsWith("nagi-pipe ") || ++this.#bannerLines > MAX_BANNER_LINES) {
      this.end(this.garbled());
    }
  }

  #deliver(frame: wire.Frame | undefined): void {
    if (!frame) this.end(this.garbled());
    else if (frame.line !== undefined) this.#channels.get(frame.channel)?.push(`${frame.line}\n`);
    else {
      this.#channels.get(frame.channel)?.push(null);
      this.#channels.delete(frame.channel);
    }
  }

  #pace(stream: NodeJS.ReadableStream, cost: number): void {
    const now = performance.now();
    this.#paidAt = Math.max(this.#paidAt, now - BURST_MS) + cost / BYTES_PER_MS;
    if (this.#paidAt <= now) return;
    stream.pause();
    setTimeout(() => stream.resume(), this.#paidAt - now).unref();
  }
}
