import type { Environment } from "@nagi/core";
import type { NagiPaths } from "@nagi/protocol";
import type { Catalog } from "./config/catalog.js";
import type { Config } from "./config/index.js";
import type { ProfileSource } from "./config/profile-source.js";
import type { ProcessInspector } from "./process/process-info.js";
import type { EventHub } from "./subscribers/event-hub.js";
import type { Saver } from "./subscribers/saver.js";
import type { Log } from "./support/log.js";
import type { PaneEngine } from "./terminals/engine.js";
import type { Login } from "./workspaces/login.js";
import type { Registry } from "./workspaces/registry.js";

/** What the parts of one running server share. */
export interface Services {
  readonly paths: NagiPaths;
  readonly env: Environment;
  readonly dropDir: string;
  readonly log: Log;
  readonly inspector: ProcessInspector;
  readonly registry: Registry;
  readonly events: EventHub;
  readonly saver: Saver;
  readonly login: Login;
  /** Replaced when the settings are reloaded, as are `catalog` and `profiles`. */
  config: Config;
  catalog: Catalog;
  profiles: ProfileSource;
  /** Replaced when it is lost. */
  engine: PaneEngine;
}
