import { EventEmitter, on } from "node:events";
import { createConnection } from "node:net";
import type { Duplex } from "node:stream";
import { REQUEST_TIMEOUT_MS } from "./constants.js";
import { encodeRequest } from "./encode.js";
import { ApiError, ConnectionError, type ErrorCode } from "./errors.js";
import { LINE_TOO_LONG, type Line, LineSplitter } from "./lines.js";
import { checkSocketPath } from "./paths.js";
import type { NagiEvent } from "./schemas/events.js";
import type { Method, Params, Result } from "./schemas/methods.js";
import { findSocketOwner } from "./socket-owner.js";

/** A screen with its scrollback and colours can be far larger than any request. */
const MAX_ANSWER_BYTES = 64 * 1024 * 1024;

export interface RequestOptions {
  /** Default: `client:<method>`. */
  id?: string;
  /** How long to wait for the answer; `Infinity` for no limit. Default: 5000. */
  timeoutMs?: number;
}

interface Pending {
  resolve(result: never): void;
  reject(error: Error): void;
  timer: NodeJS.Timeout | undefined;
}

interface Message {
  result?: unknown;
  error?: { code: ErrorCode; message: string };
  event?: string;
}

/**
 * One open socket. Requests are answered in order, and iterating yields the events that it was
 * subscribed or attached to, from the first. Iteration ends at `close()` and throws a
 * `ConnectionError` if the server goes away; leaving the loop closes the connection.
 */
export class Connection implements AsyncIterable<NagiEvent> {
  readonly #socketPath: string;
  readonly #socket: Duplex;
  readonly #pending: Pending[] = [];
  readonly #emitter = new EventEmitter();
  /** Listens from the start, since events can share a chunk with the answer that announces them. */
  readonly #events = on(this.#emitter, "event") as AsyncIterableIterator<[NagiEvent?]>;
  #fault: ConnectionError | undefined;
  #closedByUs = false;

  /** @param stream Stands in for the socket. `socketPath` then only names the server in messages. */
  constructor(socketPath: string, stream?: Duplex) {
    if (!stream) checkSocketPath(socketPath);
    this.#socketPath = socketPath;
    const lines = new LineSplitter(MAX_ANSWER_BYTES);
    let failure: Promise<ConnectionError> | undefined;
    this.#socket = (stream ?? createConnection(socketPath))
      .on("data", (chunk: Buffer) => {
        for (const line of lines.push(chunk)) this.#receive(line);
      })
      .on("error", (error) => {
        failure ??= this.#describe(error);
      })
      .on("close", async () => this.#fail((await failure) ?? this.#lost()));
  }

  /** Rejects with an `ApiError` if the server refuses, else with a `ConnectionError`. */
  request<M extends Method>(
    method: M,
    params: Params<M>,
    { id = `client:${method}`, timeoutMs = REQUEST_TIMEOUT_MS }: RequestOptions = {},
  ): Promise<Result<M>> {
    return new Promise((resolve, reject) => {
      if (this.#fault) throw this.#fault;
      this.#socket.write(encodeRequest(id, method, params));
      const timer = Number.isFinite(timeoutMs)
        ? setTimeout(() => this.#fail(this.#unanswered(timeoutMs)), timeoutMs)
        : undefined;
      this.#pending.push({ resolve, reject, timer });
    });
  }

  /** Ends the connection. Requests that still wait are rejected. */
  close(): void {
    this.#closedByUs = true;
    this.#fail(new ConnectionError("closed", "The connection was closed."));
  }

  async *[Symbol.asyncIterator](): AsyncIterator<NagiEvent> {
    try {
      for await (const [event] of this.#events) {
        if (this.#closedByUs) return;
        if (event === undefined) throw this.#fault;
        yield event;
      }
    } finally {
      this.close();
    }
  }

  #receive(line: Line): void {
    if (this.#fault) return;
    const message = parseMessage(line);
    if (message?.event !== undefined) {
      this.#emitter.emit("event", message);
      return;
    }
    const pending = message?.result || message?.error ? this.#pending.shift() : undefined;
    if (!message || !pending) {
      const text = `What listens at ${this.#socketPath} does not answer as a Nagi server.`;
      this.#fail(new ConnectionError("bad_answer", text));
      return;
    }
    clearTimeout(pending.timer);
    if (message.error) pending.reject(new ApiError(message.error.code, message.error.message));
    else pending.resolve(message.result as never);
  }

  #fail(fault: ConnectionError): void {
    if (this.#fault) return;
    this.#fault = fault;
    this.#socket.destroy();
    for (const { reject, timer } of this.#pending.splice(0)) {
      clearTimeout(timer);
      reject(fault);
    }
    // An event with no value marks the end, behind those that are still unread.
    this.#emitter.emit("event");
  }

  async #describe({ code, syscall }: NodeJS.ErrnoException): Promise<ConnectionError> {
    if (syscall !== "connect") return this.#lost();
    const owner = code === "ECONNREFUSED" && (await findSocketOwner(this.#socketPath));
    if (owner) {
      const text = `The server at ${this.#socketPath} (pid ${owner}) is running, but takes no connection.`;
      return new ConnectionError("unreachable", text);
    }
    return code === "ENOENT" || code === "ECONNREFUSED"
      ? new ConnectionError("no_server", `No Nagi server is running at ${this.#socketPath}.`)
      : new ConnectionError("unreachable", `Cannot open ${this.#socketPath} (${code}).`);
  }

  #lost(): ConnectionError {
    return new ConnectionError(
      "closed",
      `The server at ${this.#socketPath} closed the connection.`,
    );
  }

  #unanswered(timeoutMs: number): ConnectionError {
    const text = `The server at ${this.#socketPath} did not answer within ${timeoutMs} ms.`;
    return new ConnectionError("no_answer", text);
  }
}

function parseMessage(line: Line): Message | undefined {
  if (line === LINE_TOO_LONG) return undefined;
  try {
    return (JSON.parse(line) as Message | null) ?? undefined;
  } catch {
    return undefined;
  }
}
