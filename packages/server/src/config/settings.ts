import { homedir } from "node:os";
import which from "which";
import type { ServerOptions } from "../server-handle.js";
import type { Services } from "../services.js";
import { publishPane } from "../subscribers/client-events.js";
import { reviewLaunch } from "../tracking/launch-reader.js";
import { Catalog } from "./catalog.js";
import { readConfig } from "./index.js";
import { ProfileSource } from "./profile-source.js";

/**
 * Reads `config.toml` and the user's screen rules.
 * @throws ConfigError
 */
export async function loadSettings(
  source: ServerOptions["adapters"],
  { paths, env, log }: Pick<Services, "paths" | "env" | "log">,
): Promise<Pick<Services, "config" | "catalog" | "profiles">> {
  const { config, warnings } = await readConfig(paths.configFile);
  const adapters =
    typeof source === "function" ? await source((warning) => warnings.push(warning)) : source;
  const { shell } = config.server;
  if (shell !== undefined && which.sync(shell, { nothrow: true }) === null) {
    warnings.push(
      `server.shell in ${paths.configFile} is no program, so panes get /bin/sh: ${shell}`,
    );
  }
  log.withdraw("config:");
  for (const warning of warnings) log.warn(`config:${warning}`, warning);
  const catalog = await Catalog.load(adapters, config, paths.configDir, log);
  const profiles = await ProfileSource.open(
    paths.configFile,
    catalog.adapters,
    env.HOME || homedir(),
  );
  for (const { message } of profiles.latest.faults) log.warn(`config:${message}`, message);
  return { config, catalog, profiles };
}

/** Applies the files as they are now to a running server. */
export async function reloadSettings(
  services: Services,
  adapters: ServerOptions["adapters"],
): Promise<void> {
  const { log, registry, engine } = services;
  const { prefix } = services.config.ui;
  Object.assign(services, await loadSettings(adapters, services));
  if (services.config.ui.prefix !== prefix) await engine.setPrefix?.(services.config.ui.prefix);
  const wanted = services.config.server.engine;
  if (wanted !== "auto" && wanted !== engine.kind) {
    log.warn("config:engine", `The ${wanted} engine takes effect after: nagi server restart`);
  }
  for (const pane of registry.listPanes()) {
    const { reporter, run } = pane.state;
    if (run) await pane.inTurn(() => reviewLaunch(services, pane, run.agent));
    if (reporter?.official && services.catalog.find(reporter.agent)?.known.author === "screen") {
      pane.dispatch({ type: "dismiss-reporter" });
    }
    pane.watcher?.output();
    publishPane(services, pane);
  }
}
