import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { PROTOCOL_VERSION, type Result, type ServerInfo } from "@nagi/protocol";
import type { OutsideWatch } from "../outside/outside-watch.js";
import type { Knowledge } from "../tracking/senses.js";
import type { Panes } from "../workspaces/panes.js";
import { type Handlers, type MethodsOf, OK } from "./handlers.js";

export const REPLACED =
  "Nagi or Node has been replaced since the server started. Run: nagi server restart";

/** What the socket can ask of the server as a whole. */
export interface ServerControl {
  version: string;
  socketPath: string;
  startedAt: number;
  restored: ServerInfo["restored"];
  stop(options: { keepPanes: boolean }): unknown;
}

export function serverMethods(
  { registry, engine }: Panes,
  { settings, log }: Knowledge,
  outside: OutsideWatch,
  { version, socketPath, startedAt, restored, stop }: ServerControl,
): Handlers<"ping" | "profile.list" | "watch.explain" | MethodsOf<"server.">> {
  const programFiles = [process.execPath, fileURLToPath(import.meta.url)];
  const info = (): Result<"server.info"> => ({
    type: "server_info",
    server: {
      pid: process.pid,
      version,
      protocol: PROTOCOL_VERSION,
      engine: engine().kind,
      socket_path: socketPath,
      started_at_ms: startedAt,
      workspace_count: registry.workspaces.length,
      pane_count: registry.panes.size,
      warnings: [...log.warnings, ...(programFiles.every(existsSync) ? [] : [REPLACED])],
      restored,
    },
  });

  return {
    ping: () => ({ type: "pong", version, protocol: PROTOCOL_VERSION, capabilities: null }),
    "server.info": info,
    "server.reload_config": async () => {
      const { prefix } = settings.config.ui;
      await settings.reload();
      const { ui, server } = settings.config;
      if (ui.prefix !== prefix) await engine().setPrefix?.(ui.prefix);
      const later = `The ${server.engine} engine takes effect after: nagi server restart`;
      if (!["auto", engine().kind].includes(server.engine)) log.warn("config:engine", later);
      for (const pane of registry.listRows()) {
        await pane.agent.settingsChanged();
        if (registry.has(pane)) registry.updatePane(pane);
      }
      await outside.applySettings();
      return info();
    },
    "watch.explain": async ({ pid }) => ({
      type: "watch_explain",
      processes: await outside.lookups.explain(pid),
    }),
    "profile.list": async () => ({
      type: "profile_list",
      profiles: (await settings.readProfiles()).usable.map(({ name, agent }) => ({ name, agent })),
    }),
    "server.stop": ({ keep_panes = false }, client) => {
      client.afterAnswer(() => stop({ keepPanes: keep_panes }));
      return OK;
    },
  };
}
