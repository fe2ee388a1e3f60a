import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { PROTOCOL_VERSION, type Result } from "@nagi/protocol";
import type { Services } from "../services.js";
import { type Handlers, type MethodsOf, OK } from "./handlers.js";

export const REPLACED =
  "Nagi or Node has been replaced since the server started. Run: nagi server restart";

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
): Handlers<"ping" | "profile.list" | MethodsOf<"server.">> {
  const programFiles = [process.execPath, fileURLToPath(import.meta.url)];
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
      warnings: [...services.log.warnings, ...(programFiles.every(existsSync) ? [] : [REPLACED])],
    },
  });

  return {
    ping: () => ({ type: "pong", version, protocol: PROTOCOL_VERSION, capabilities: null }),
    "server.info": info,
    "server.reload_config": async () => {
      await reload();
      return info();
    },
    "profile.list": async () => ({
      type: "profile_list",
      profiles: (await services.profiles.read()).usable.map(({ name, agent }) => ({ name, agent })),
    }),
    "server.stop": ({ keep_panes = false }, client) => {
      client.afterAnswer(() => stop(keep_panes));
      return OK;
    },
  };
}
