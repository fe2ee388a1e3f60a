import { Connection, type RequestOptions } from "./connection.js";
import { MAX_TIMEOUT_MS, REQUEST_TIMEOUT_MS } from "./constants.js";
import { resolvePaths } from "./paths.js";
import type { Subscription } from "./schemas/events.js";
import type { Method, Params, Result } from "./schemas/methods.js";

const WAITING: readonly Method[] = ["events.wait", "agent.ask", "agent.answer", "host.check"];

export interface ClientOptions {
  /** Default: the socket that the environment names, as `resolvePaths` chooses it. */
  socketPath?: string;
  /** How long to wait for each answer. Default: 5000. */
  timeoutMs?: number;
}

/**
 * Talks to a server with one connection per call, so it holds nothing open, outlives a restart,
 * and works with hosts that close after one answer.
 *
 * @example
 * const { agents } = await new NagiClient().request("agent.list", {});
 */
export class NagiClient {
  readonly socketPath: string;
  readonly #timeoutMs: number;

  constructor({ socketPath, timeoutMs }: ClientOptions = {}) {
    this.socketPath = socketPath ?? resolvePaths().socketPath;
    this.#timeoutMs = timeoutMs ?? REQUEST_TIMEOUT_MS;
  }

  /** Rejects with an `ApiError` if the server refuses, else with a `ConnectionError`. */
  async request<M extends Method>(
    method: M,
    params: Params<M>,
    { id, timeoutMs = this.#patience(method, params) }: RequestOptions = {},
  ): Promise<Result<M>> {
    const connection = this.connect();
    try {
      return await connection.request(method, params, { id, timeoutMs });
    } finally {
      connection.close();
    }
  }

  /** Resolves once the server listens for us. Iterate the result for events, and close it. */
  async subscribe(
    subscriptions: Subscription[],
    { id, timeoutMs = this.#timeoutMs }: RequestOptions = {},
  ): Promise<Connection> {
    const connection = this.connect();
    try {
      await connection.request("events.subscribe", { subscriptions }, { id, timeoutMs });
      return connection;
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  /** A connection of one's own, for many requests in order or for `pane.attach`. */
  connect(): Connection {
    return new Connection(this.socketPath);
  }

  /** A method that waits may be answered only when its own time is up. */
  #patience<M extends Method>(method: M, params: Params<M>): number {
    if (!WAITING.includes(method)) return this.#timeoutMs;
    const total = ((params as Params<"events.wait">).timeout_ms ?? Infinity) + this.#timeoutMs;
    return total > MAX_TIMEOUT_MS ? Infinity : total;
  }
}
