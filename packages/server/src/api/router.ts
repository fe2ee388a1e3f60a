import { ApiError, type Method, type Request, type Result } from "@nagi/protocol";
import { ConfigError } from "../config/index.js";
import type { Client, Responder } from "../socket/client-connection.js";
import type { Log } from "../support/log.js";
import { codeOf, messageOf } from "../support/server-error.js";
import { EngineError } from "../terminals/engine-error.js";
import type { Handlers } from "./handlers.js";
import { REPLACED } from "./server-methods.js";

/** These answer once their change is saved, and with a warning if it could not be. */
const SAVING: readonly Method[] = [
  "workspace.create",
  "workspace.rename",
  "workspace.close",
  "pane.split",
  "pane.rename",
  "pane.close",
  "agent.start",
  "agent.restart",
  "history.resume",
];

export interface Api {
  handlers: Handlers;
  /** Resolves when all changes so far are on disk, with the reason if they cannot be. */
  saved(): Promise<string | undefined>;
}

/** Passes requests to their methods. While panes are being restored, it makes them wait. */
export class Router implements Responder {
  #api: Api | undefined;
  #waiting: (() => void)[] = [];
  #closed = false;

  constructor(private readonly log: Log) {}

  open(api: Api): void {
    this.#api = api;
    for (const proceed of this.#waiting.splice(0)) proceed();
  }

  /** Holds requests back until the next {@link open}. */
  pause(): void {
    this.#api = undefined;
  }

  /** Refuses every request from now on. */
  close(): void {
    this.#closed = true;
    for (const proceed of this.#waiting.splice(0)) proceed();
  }

  async respond<M extends Method>(request: Request<M>, client: Client): Promise<Result<M>> {
    while (!this.#api && !this.#closed) await new Promise<void>((go) => this.#waiting.push(go));
    if (this.#closed || !this.#api) throw new ApiError("server_stopping", "the server is stopping");
    const { handlers, saved } = this.#api;
    const result: Result<M> = await handlers[request.method](request.params, client);
    return SAVING.includes(request.method) ? { ...result, warning: await saved() } : result;
  }

  explain(error: unknown): ApiError {
    if (error instanceof ApiError) return error;
    if (error instanceof ConfigError) return new ApiError("invalid_config", error.message);
    if (error instanceof EngineError && error.code !== "engine_unavailable") {
      const code = error.code === "spawn_failed" ? "pane_start_failed" : error.code;
      return new ApiError(code, error.message);
    }
    if (codeOf(error) === "ERR_MODULE_NOT_FOUND") return new ApiError("internal_error", REPLACED);
    this.log.error("serving a request", error);
    return new ApiError("internal_error", messageOf(error));
  }
}
