import { ApiError, type Method, type Request, type Result } from "@nagi/protocol";
import { ConfigError } from "../config/index.js";
import type { Services } from "../services.js";
import type { Client, Responder } from "../socket/client-connection.js";
import type { Log } from "../support/log.js";
import { codeOf, messageOf } from "../support/server-error.js";
import { EngineError } from "../terminals/engine-error.js";
import type { ReportIntake } from "../tracking/intake.js";
import { agentMethods } from "./agent-methods.js";
import { attachMethods } from "./attach-methods.js";
import { eventMethods } from "./event-methods.js";
import type { Handlers } from "./handlers.js";
import { paneMethods } from "./pane-methods.js";
import { reportMethods } from "./report-methods.js";
import { REPLACED, type ServerControl, serverMethods } from "./server-methods.js";
import { workspaceMethods } from "./workspace-methods.js";

/** These answer once their change is saved, and with a warning if it could not be. */
const SAVING = [
  "workspace.create",
  "workspace.rename",
  "workspace.close",
  "pane.split",
  "pane.rename",
  "pane.close",
  "agent.start",
] as const;

export function createHandlers(
  services: Services,
  intake: ReportIntake,
  control: ServerControl,
): Handlers {
  const handlers: Handlers = {
    ...serverMethods(services, control),
    ...workspaceMethods(services),
    ...paneMethods(services),
    ...attachMethods(services),
    ...reportMethods(services, intake),
    ...agentMethods(services),
    ...eventMethods(services),
  };
  const warning = SAVING.map((method) => {
    const handler = handlers[method] as (params: unknown, client: Client) => Promise<object>;
    return [
      method,
      async (params: unknown, client: Client): Promise<object> => {
        const result = await handler(params, client);
        return { ...result, warning: services.saver.fault };
      },
    ];
  });
  return { ...handlers, ...Object.fromEntries(warning) };
}

/** Passes requests to their methods. While panes are being restored, it makes them wait. */
export class Router implements Responder {
  readonly #log: Log;
  #handlers: Handlers | undefined;
  #waiting: (() => void)[] = [];
  #closed = false;

  constructor(log: Log) {
    this.#log = log;
  }

  open(handlers: Handlers): void {
    this.#handlers = handlers;
    for (const proceed of this.#waiting.splice(0)) proceed();
  }

  /** Holds requests back until the next {@link open}. */
  pause(): void {
    this.#handlers = undefined;
  }

  /** Refuses every request from now on. */
  close(): void {
    this.#closed = true;
    for (const proceed of this.#waiting.splice(0)) proceed();
  }

  respond<M extends Method>(request: Request<M>, client: Client): Result<M> | Promise<Result<M>> {
    if (this.#closed) throw new ApiError("server_stopping", "the server is stopping");
    if (this.#handlers) return this.#handlers[request.method](request.params, client);
    return new Promise<void>((proceed) => this.#waiting.push(proceed)).then(() =>
      this.respond(request, client),
    );
  }

  explain(error: unknown): ApiError {
    if (error instanceof ApiError) return error;
    if (error instanceof ConfigError) return new ApiError("invalid_config", error.message);
    if (error instanceof EngineError && error.code !== "engine_unavailable") {
      const code = error.code === "spawn_failed" ? "pane_start_failed" : error.code;
      return new ApiError(code, error.message);
    }
    if (codeOf(error) === "ERR_MODULE_NOT_FOUND") return new ApiError("internal_error", REPLACED);
    this.#log.error("serving a request", error);
    return new ApiError("internal_error", messageOf(error));
  }
}
