import type { Socket } from "node:net";
import type { Line, Method, NagiEvent, Request, Result } from "@nagi/protocol";
import * as wire from "@nagi/protocol";
import type { Clock } from "../support/clock.js";

/** How long a connection may stay silent between requests, unless it is waiting for events. */
const IDLE_MS = 60_000;
/** Output that a client has not read yet. */
const MAX_UNREAD_BYTES = 16 * 1024 * 1024;
/** Answers that wait for a pause in the requests. */
const MAX_HELD_LENGTH = 64 * 1024;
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
  respond(request: Request, client: Client): Promise<Result<Method>>;
  /** Turns a failure into what the client is told. */
  explain(error: unknown): wire.ApiError;
}

/** Serves one client's requests in order, and drops it if it stalls or does not read. */
export class ClientConnection implements Client {
  readonly #splitter = new wire.LineSplitter();
  readonly #holds = new Set<() => void>();
  #lines: Line[] = [];
  #queuedBytes = 0;
  #output = "";
  #afterAnswer: (() => void) | undefined;
  #serving = false;
  #inputEnded = false;
  /** Since when the client has owed us the rest of a request, or its first. */
  #awaitedSince: number | undefined;
  #unreadSince: number | undefined;
  #activeAt: number;

  constructor(
    readonly socket: Socket,
    private readonly responder: Responder,
    private readonly clock: Clock,
  ) {
    this.#activeAt = this.#awaitedSince = clock.now();
    socket.on("data", (chunk) => this.#receive(chunk));
    socket.on("end", () => {
      this.#inputEnded = true;
      this.#awaitedSince = undefined;
      if (this.#splitter.midLine) this.#lines.push(...this.#splitter.end());
      void this.#serve();
      this.#probe();
    });
    const goOn = (): void => {
      this.#unreadSince = undefined;
      void this.#serve();
    };
    socket.on("drain", goOn);
    socket.on("error", () => socket.destroy());
    socket.on("close", () => {
      for (const cleanUp of this.#holds) cleanUp();
      goOn();
    });
  }

  afterAnswer(action: () => void): void {
    this.#afterAnswer = action;
  }

  hold(cleanUp: () => void): () => void {
    if (this.socket.destroyed) cleanUp();
    else this.#holds.add(cleanUp);
    return () => this.#holds.delete(cleanUp);
  }

  send(event: NagiEvent): boolean {
    this.#output += wire.encodeEvent(event);
    this.#flush();
    return this.#unreadSince === undefined;
  }

  onDrain(action: () => void): void {
    this.socket.on("drain", action);
  }

  end(): void {
    this.#flush();
    this.#unreadSince ??= this.clock.now();
    this.socket.destroySoon();
  }

  /** Called about once a second. */
  checkHealth(): void {
    const now = this.clock.now();
    const overdue = (since: number | undefined): boolean =>
      since !== undefined && now - since > wire.REQUEST_TIMEOUT_MS;
    if (overdue(this.#unreadSince)) {
      this.socket.destroy();
    } else if (this.#serving) {
      // Its input may be paused, so the delay is not the client's.
      this.#awaitedSince &&= now;
      this.#probe();
    } else if (overdue(this.#awaitedSince)) {
      const message = `no complete request within ${wire.REQUEST_TIMEOUT_MS} ms; end each with a newline`;
      this.#answer(wire.encodeError("", new wire.ApiError("timeout", message)));
      this.#awaitedSince = undefined;
      this.end();
    } else if (this.#holds.size > 0) {
      this.#probe();
    } else if (now - this.#activeAt > IDLE_MS) {
      this.socket.destroy();
    }
  }

  /** A client that has gone looks like one that only closed its sending side, until a write. */
  #probe(): void {
    if (this.#inputEnded && this.#holds.size > 0 && this.socket.writable) this.socket.write("");
  }

  #receive(chunk: Buffer): void {
    const lines = this.#splitter.push(chunk);
    this.#activeAt = this.clock.now();
    if (lines.length > 0) this.#awaitedSince = undefined;
    if (this.#splitter.midLine) this.#awaitedSince ??= this.#activeAt;
    this.#lines = this.#lines.concat(lines);
    this.#queuedBytes += chunk.length;
    if (this.#queuedBytes > MAX_QUEUED_BYTES) this.socket.pause();
    // Not at once, or a client that never stops writing would keep all the others waiting.
    setImmediate(() => this.#serve());
  }

  /** Goes on for a client that has left: it need not wait for its answers. */
  async #serve(): Promise<void> {
    while (!this.#serving && this.#unreadSince === undefined) {
      const line = this.#lines.shift();
      if (line === undefined) return this.#rest();
      this.#serving = true;
      await this.#serveLine(line);
      this.#serving = false;
      this.#activeAt = this.clock.now();
    }
  }

  #rest(): void {
    this.#queuedBytes = 0;
    if (this.#inputEnded && this.#holds.size === 0) this.end();
    else this.socket.resume();
  }

  async #serveLine(line: Line): Promise<void> {
    let id = "";
    try {
      const request = wire.parseRequest(line);
      id = request.id;
      this.#answer(wire.encodeResult(id, await this.responder.respond(request, this)));
      this.#afterAnswer?.();
    } catch (error) {
      const refusal = this.responder.explain(error);
      this.#answer(wire.encodeError(id, refusal));
      // What was queued behind a wait that its client gave up must not run.
      if (this.socket.destroyed && refusal.code === "timeout") this.#lines = [];
    }
    this.#afterAnswer = undefined;
  }

  #answer(text: string): void {
    if (this.#output === "") this.#flushOnceQuiet();
    this.#output += text;
    if (this.#output.length > MAX_HELD_LENGTH) this.#flush();
  }

  /** A write to a client that has left ends the connection, and loses the requests not yet read. */
  #flushOnceQuiet(): void {
    const read = this.socket.bytesRead;
    setImmediate(() => (this.socket.bytesRead === read ? this.#flush() : this.#flushOnceQuiet()));
  }

  #flush(): void {
    const { socket } = this;
    const text = this.#output;
    this.#output = "";
    if (text === "" || !socket.writable) return;
    // A write also fails if the client has left, which is no reason to hold its requests back.
    if (!socket.write(text) && socket.writable) this.#unreadSince ??= this.clock.now();
    if (socket.writableLength > MAX_UNREAD_BYTES) socket.destroy();
  }
}
