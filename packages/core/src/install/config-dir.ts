import { homedir } from "node:os";
import { resolve } from "node:path";
import type { AdapterContext } from "../adapter.js";
import type { Environment } from "../environment.js";

/** Where an agent keeps its configuration. */
export interface ConfigDir {
  /** Starts with `~/`. */
  default: string;
  /**
   * Variables that move the directory; the first that is set wins. Each has a template in which
   * `{}` stands for its value.
   *
   * @example { ACME_HOME: "{}", XDG_CONFIG_HOME: "{}/acme", ACME_FOLDER: "~/{}/agent" }
   */
  overrides?: Readonly<Record<string, string>>;
  /** A folder inside it that must exist too. */
  requires?: string;
  /** Create the directory when it is missing. Default: refuse, unless the caller asks for it. */
  create?: boolean;
}

/** The home, the environment and the config directory that a call acts on. */
export interface ConfigLocation {
  home: string;
  env: Environment;
  dir: string;
  /** The variable that chose `dir`, if one did. */
  override?: string;
  /** Where the directory is when no variable moves it. */
  defaultDir: string;
}

/** @deprecated Use `ConfigLocation`. */
export type Place = ConfigLocation;

/** The variables by which a shell line may name a file in `location`. */
export function variablesOf({ home, env, override }: ConfigLocation): Environment {
  return { HOME: home, ...(override && { [override]: env[override] }) };
}

export function resolveLocation(configDir: ConfigDir, context: AdapterContext): ConfigLocation {
  // This process's overrides describe its own home, and must not lead away from another.
  const env = context.env ?? (context.home ? { PATH: process.env.PATH } : process.env);
  const home = context.home ?? (env.HOME || homedir());
  const absolute = (path: string): string => resolve(path.replace(/^~(?=\/|$)/, () => home));
  const defaultDir = absolute(configDir.default);
  for (const [override, template] of Object.entries(configDir.overrides ?? {})) {
    const value = env[override];
    if (!value) continue;
    return { home, env, override, defaultDir, dir: absolute(template.replace("{}", () => value)) };
  }
  return { home, env, defaultDir, dir: defaultDir };
}
