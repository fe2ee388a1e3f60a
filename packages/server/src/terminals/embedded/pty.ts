import { readSync, writeSync } from "node:fs";
import type { ReadStream } from "node:tty";
import type { IPty, spawn } from "@lydell/node-pty";
import type { TerminalSize } from "../engine.js";

/** Input beyond this, waiting for a program that does not read, is dropped. */
const MAX_PENDING_INPUT = 8 * 1024 * 1024;
const MAX_RETRY_MS = 250;
/** More than a kernel holds for a pty, so only a background job that still prints is cut off. */
const MAX_TAIL_BYTES = 1024 * 1024;

export interface TerminalRequest {
  command: readonly [string, ...string[]];
  cwd: string;
  env: Record<string, string>;
  size: TerminalSize;
}

export interface PtyOptions extends TerminalRequest {
  spawn: typeof spawn;
  onData(data: Buffer): void;
  /** Comes after the last `onData`. */
  onExit(status: number): void;
}

/** Members that node-pty has but does not declare. Its version is pinned, and tests cover both. */
type UnixPty = IPty & { fd: number; _socket: ReadStream };

/** A node-pty terminal that loses no output at exit, and waits quietly when its input is full. */
export class Pty {
  private readonly pty: UnixPty;
  private readonly input: Buffer[] = [];
  private inputBytes = 0;
  private retry: NodeJS.Timeout | undefined;
  private open = true;

  constructor({ spawn, command: [file, ...args], cwd, env, size, onData, onExit }: PtyOptions) {
    const options = { name: "xterm-256color", cols: size.columns, rows: size.rows, cwd, env };
    this.pty = spawn(file, args, options) as UnixPty;
    const socket = this.pty._socket;
    // node-pty marks the terminal as UTF-8 only if it also decodes. Latin-1 gives the bytes back.
    socket.setEncoding("latin1");
    this.pty.onData((data) => onData(Buffer.from(data, "latin1")));
    this.pty.onExit(({ exitCode, signal }) => onExit(signal ? 128 + signal : exitCode));

    // The stream is destroyed on hang-up, while the kernel still holds the last few kilobytes.
    const destroy = socket.destroy.bind(socket);
    socket.destroy = (error?: Error): ReadStream => {
      if (this.open) {
        this.open = false;
        clearTimeout(this.retry);
        while (socket.read() !== null);
        this.readTail(onData);
      }
      return destroy(error);
    };
  }

  get pid(): number {
    return this.pty.pid;
  }

  write(data: string): void {
    if (!this.open || this.inputBytes > MAX_PENDING_INPUT) return;
    const bytes = Buffer.from(data);
    this.inputBytes += bytes.length;
    if (this.input.push(bytes) === 1) this.flushInput(1);
  }

  resize({ columns, rows }: TerminalSize): void {
    if (this.open) this.pty.resize(columns, rows);
  }

  pause(): void {
    this.pty.pause();
  }

  resume(): void {
    this.pty.resume();
  }

  hangUp(): void {
    this.pty._socket.destroy();
  }

  /** node-pty's own writer retries without a pause, which takes a whole core. */
  private flushInput(retryMs: number): void {
    let wait = retryMs;
    for (let chunk = this.input[0]; chunk; chunk = this.input[0]) {
      let written: number;
      try {
        written = writeSync(this.pty.fd, chunk);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EAGAIN") return;
        this.retry = setTimeout(() => this.flushInput(Math.min(wait * 2, MAX_RETRY_MS)), wait);
        return;
      }
      wait = 1;
      this.inputBytes -= written;
      if (written === chunk.length) this.input.shift();
      else this.input[0] = chunk.subarray(written);
    }
  }

  private readTail(onData: (data: Buffer) => void): void {
    for (let total = 0; total < MAX_TAIL_BYTES; ) {
      const buffer = Buffer.allocUnsafe(4096);
      let length: number;
      try {
        length = readSync(this.pty.fd, buffer);
      } catch {
        // EIO or EAGAIN: nothing is left.
        return;
      }
      if (length === 0) return;
      total += length;
      onData(buffer.subarray(0, length));
    }
  }
}
