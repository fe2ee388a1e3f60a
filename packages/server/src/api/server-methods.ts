import { ApiError, PROTOCOL_VERSION, type Result } from "@nagi/protocol";
import { ConfigError } from "../config/index.js";
import type { Services } from "../services.js";
import { type Handlers, type MethodsOf, OK } from "./handlers.js";

/** What the socket can ask of the server as a whole. */
export interface ServerControl {
  version: string;
  /** @throws ConfigError, with the settings as they were. */
  reload(): Promise<void>;
  stop(keepPanes: boolean): void;
}

export function serverMethods(
  services: Services,
  { version, reload, stop }: ServerControl,
): Handlers<"ping" | MethodsOf<"server.">> {
  const startedAt = Date.now();
  const info = (): Result<"server.info"> => ({
    type: "server_info",
    server: {
      pid: process.pid,
      version,
      protocol: PROTOCOL_VERSION,
      engine: services.engine.kind,
      socket_path: services.paths.socketPath,
      started_at_ms: startedAt,
      workspace_count: services.registry.workspaces.size,
      pane_count: services.registry.panes.size,
      warnings: services.log.warnings,
    },
  });

  return {
    ping: () => ({ type: "pong", version, protocol: PROTOCOL_VERSION, capabilities: null }),
    "server.info": info,
    "server.reload_config": async () => {
      try {
        await reload();
      } catch (error) {
        throw error instanceof ConfigError ? new ApiError("invalid_config", error.message) : error;
      }
      return info();
    },
    "server.stop": ({ keep_panes = false }, client) => {
      client.afterAnswer(() => stop(keep_panes));
      return OK;
    },
  };
}
