import { homedir } from "node:os";
import type { Environment, IntegrationAdapter } from "@nagi/core";
import type { NagiPaths } from "@nagi/protocol";
import { Feed } from "../support/feed.js";
import type { Log } from "../support/log.js";
import { findProgram } from "../support/paths.js";
import { Catalog } from "./catalog.js";
import { type Profiles, readProfiles } from "./profiles.js";
import { readConfig } from "./read-config.js";
import type { Config } from "./schema.js";

type Adapters = readonly IntegrationAdapter[];

/** `config.toml` and the known agents, as last read. Keep no part of it: a reload replaces them. */
export interface Settings {
  readonly configFile: string;
  readonly config: Config;
  readonly catalog: Catalog;
  readonly profiles: Profiles;
  /** Reads the profiles again, so that a new one needs no reload. @throws ConfigError */
  readProfiles(): Promise<Profiles>;
  /** @throws ConfigError, with the settings as they were. */
  reload(): Promise<void>;
  readonly reloads: Feed<Config>;
}

/** @throws ConfigError */
export async function loadSettings(
  source: Adapters | ((warn: (message: string) => void) => Promise<Adapters>),
  { configFile, configDir }: NagiPaths,
  env: Environment,
  log: Log,
): Promise<Settings> {
  const profilesFor = ({ adapters }: Catalog): Promise<Profiles> =>
    readProfiles(configFile, adapters, env.HOME || homedir());

  async function read(): Promise<Pick<Settings, "config" | "catalog" | "profiles">> {
    const { config, warnings } = await readConfig(configFile);
    const adapters =
      typeof source === "function" ? await source((warning) => warnings.push(warning)) : source;
    const { shell } = config.server;
    if (shell !== undefined && !findProgram(shell, process.cwd())) {
      warnings.push(`server.shell in ${configFile} is no program, so panes get /bin/sh: ${shell}`);
    }
    log.withdraw("config:");
    for (const warning of warnings) log.warn(`config:${warning}`, warning);
    const catalog = await Catalog.load(adapters, { config, configDir, log });
    const profiles = await profilesFor(catalog);
    for (const { message } of profiles.faults) log.warn(`config:${message}`, message);
    return { config, catalog, profiles };
  }

  const settings: Settings = {
    configFile,
    ...(await read()),
    readProfiles: async () =>
      Object.assign(settings, { profiles: await profilesFor(settings.catalog) }).profiles,
    reload: async () => settings.reloads.publish(Object.assign(settings, await read()).config),
    reloads: new Feed(),
  };
  return settings;
}
