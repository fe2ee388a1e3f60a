import type { Socket } from "node:net";
import {
  ApiError,
  encodeError,
  encodeEvent,
  encodeResult,
  type Line,
  LineSplitter,
  type Method,
  type NagiEvent,
  parseRequest,
  REQUEST_TIMEOUT_MS,
  type Request,
  type Result,
} from "@nagi/protocol";

/** How long a connection may stay silent between requests, unless it is waiting for events. */
const IDLE_MS = 60_000;
/** Output that a client has not read yet. */
const MAX_UNREAD_BYTES = 16 * 1024 * 1024;
/** Answers are written together, up to about this size. */
const BATCH_LENGTH = 64 * 1024;
/** Requests are served together, from up to about this many reads. */
const BATCH_READS = 16;
/** Requests read ahead of the one being served. */
const MAX_QUEUED_BYTES = 64 * 1024;

/** What a method can do with its caller, beside answering. */
export interface Client {
  /** Runs once the answer is on its way, so that what it sends comes after. */
  afterAnswer(action: () => void): void;
  /** Keeps the connection open, and runs `cleanUp` when it ends. @returns A way to let go sooner. */
  hold(cleanUp: () => void): () => void;
  /** @returns Whether there is room for more. */
  send(event: NagiEvent): boolean;
  onDrain(action: () => void): void;
  end(): void;
}

export interface Responder {
  respond(request: Request, client: Client): Result<Method> | Promise<Result<Method>>;
  /** Turns a failure into what the client is told. */
  explain(error: unknown): ApiError;
}

/** Serves one client's requests in order, and drops it if it stalls or does not read. */
export class ClientConnection implements Client {
  static readonly #unserved: ClientConnection[] = [];
  readonly #socket: Socket;
  readonly #responder: Responder;
  readonly #splitter = new LineSplitter();
  readonly #holds = new Set<() => void>();
  #lines: Line[] = [];
  #nextLine = 0;
  #queuedBytes = 0;
  #output = "";
  #afterAnswer: (() => void) | undefined;
  #serving = false;
  #inputEnded = false;
  /** Since when the client has owed us the rest of a request, or its first. */
  #awaitedSince: number | undefined = performance.now();
  #unreadSince: number | undefined;
  #activeAt = performance.now();

  constructor(socket: Socket, responder: Responder) {
    this.#socket = socket;
    this.#responder = responder;
    socket.on("data", (chunk) => this.#receive(chunk));
    socket.on("end", () => {
      this.#inputEnded = true;
      this.#awaitedSince = undefined;
      if (this.#splitter.midLine) this.#lines.push(...this.#splitter.end());
      this.#serve();
      this.#probe();
    });
    socket.on("drain", () => {
      this.#unreadSince = undefined;
      this.#serve();
    });
    socket.on("error", () => socket.destroy());
    socket.on("close", () => {
      for (const cleanUp of this.#holds) cleanUp();
    });
  }

  afterAnswer(action: () => void): void {
    this.#afterAnswer = action;
  }

  hold(cleanUp: () => void): () => void {
    if (this.#socket.destroyed) cleanUp();
    else this.#holds.add(cleanUp);
    return () => this.#holds.delete(cleanUp);
  }

  send(event: NagiEvent): boolean {
    this.#output += encodeEvent(event);
    this.#flush();
    return this.#unreadSince === undefined;
  }

  onDrain(action: () => void): void {
    this.#socket.on("drain", action);
  }

  end(): void {
    this.#flush();
    this.#unreadSince ??= performance.now();
    // With nothing left in either direction, an orderly shutdown only costs time.
    if (this.#inputEnded && this.#socket.writableLength === 0) this.#socket.destroy();
    else this.#socket.destroySoon();
  }

  /** Called about once a second. One sweep costs less than a timer for each connection. */
  checkHealth(now: number): void {
    const overdue = (since: number | undefined): boolean =>
      since !== undefined && now - since > REQUEST_TIMEOUT_MS;
    if (overdue(this.#unreadSince)) {
      this.#socket.destroy();
    } else if (this.#serving) {
      // Its input may be paused, so the delay is not the client's.
      this.#awaitedSince &&= now;
      this.#probe();
    } else if (overdue(this.#awaitedSince)) {
      const message = `no complete request within ${REQUEST_TIMEOUT_MS} ms; end each with a newline`;
      this.#output += encodeError("", new ApiError("timeout", message));
      this.#awaitedSince = undefined;
      this.end();
    } else if (this.#holds.size > 0) {
      this.#probe();
    } else if (now - this.#activeAt > IDLE_MS) {
      this.#socket.destroy();
    }
  }

  /** A client that has gone looks like one that only closed its sending side, until a write. */
  #probe(): void {
    if (this.#inputEnded && this.#holds.size > 0 && this.#socket.writable) this.#socket.write("");
  }

  #receive(chunk: Buffer): void {
    const lines = this.#splitter.push(chunk);
    this.#activeAt = performance.now();
    if (lines.length > 0) this.#awaitedSince = undefined;
    if (this.#splitter.midLine) this.#awaitedSince ??= this.#activeAt;
    this.#lines = this.#lines.length === 0 ? lines : this.#lines.concat(lines);
    this.#queuedBytes += chunk.length;
    if (this.#queuedBytes > MAX_QUEUED_BYTES) this.#socket.pause();
    this.#serveSoon();
  }

  #serveSoon(): void {
    if (ClientConnection.#unserved.push(this) === 1) setImmediate(ClientConnection.#serveAll, 0);
  }

  /**
   * Reads for as long as requests are waiting, then serves them all, then answers. System calls
   * between the requests would leave the processor's caches cold for each.
   */
  static #serveAll(countBefore: number): void {
    const count = ClientConnection.#unserved.length;
    if (count > countBefore && count < BATCH_READS) {
      setImmediate(ClientConnection.#serveAll, count);
      return;
    }
    const connections = ClientConnection.#unserved.splice(0);
    // Also for a client that has left since the read: it need not wait for its answers.
    for (const connection of connections) connection.#serveLines();
    for (const connection of connections) connection.#flush();
  }

  #serve(): void {
    this.#serveLines();
    this.#flush();
  }

  #serveLines(): void {
    while (!this.#serving && this.#unreadSince === undefined) {
      const line = this.#lines[this.#nextLine++];
      if (line === undefined) {
        this.#rest();
        break;
      }
      this.#serveLine(line);
      if (this.#output.length > BATCH_LENGTH) this.#flush();
    }
  }

  #rest(): void {
    this.#lines = [];
    this.#nextLine = 0;
    this.#queuedBytes = 0;
    if (this.#inputEnded && this.#holds.size === 0) this.end();
    else if (this.#socket.isPaused()) this.#socket.resume();
  }

  #serveLine(line: Line): void {
    let id = "";
    try {
      const request = parseRequest(line);
      id = request.id;
      const result = this.#responder.respond(request, this);
      if (result instanceof Promise) void this.#answerLater(id, result);
      else this.#answer(id, result);
    } catch (error) {
      this.#refuse(id, error);
    }
  }

  async #answerLater(id: string, result: Promise<Result<Method>>): Promise<void> {
    this.#serving = true;
    try {
      this.#answer(id, await result);
    } catch (error) {
      this.#refuse(id, error);
      // What was queued behind a wait that its client gave up must not run.
      if (this.#socket.destroyed) this.#nextLine = this.#lines.length;
    }
    this.#serving = false;
    this.#activeAt = performance.now();
    this.#serve();
  }

  #answer(id: string, result: Result<Method>): void {
    this.#output += encodeResult(id, result);
    const action = this.#afterAnswer;
    this.#afterAnswer = undefined;
    action?.();
  }

  #refuse(id: string, error: unknown): void {
    this.#afterAnswer = undefined;
    this.#output += encodeError(id, this.#responder.explain(error));
  }

  #flush(): void {
    const socket = this.#socket;
    const output = this.#output;
    this.#output = "";
    if (output === "" || !socket.writable) return;
    // A write to a client that has left fails too, which is no reason to hold its requests back.
    if (!socket.write(output) && socket.writable) this.#unreadSince ??= performance.now();
    if (socket.writableLength > MAX_UNREAD_BYTES) socket.destroy();
  }
}
