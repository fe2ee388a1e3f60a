import type { IntegrationAdapter } from "@nagi/core";
import { tomlDocument } from "@nagi/core/host";
import type { Profile } from "../model/launch.js";
import { plainText } from "../support/plain-text.js";
import { ConfigError, parseConfig, readConfigText } from "./read-config.js";

export interface Profiles {
  /** Those that can be used, in the file's order. */
  usable: readonly Profile[];
  /** Those that name no known agent. They stop nothing else: an added adapter may be at fault. */
  faults: readonly ConfigError[];
  /** @throws ConfigError for a profile that is faulty or not there. */
  pick(name: string): Profile;
}

/**
 * Reads the profiles of `config.toml`.
 * @throws ConfigError
 */
export async function readProfiles(
  file: string,
  adapters: readonly Pick<IntegrationAdapter, "id" | "aliases" | "process">[],
  home: string,
): Promise<Profiles> {
  const text = readConfigText(file) ?? "";
  const expand = (word: string): string => word.replace(/^~(?=\/|$)/, () => home);
  const usable: Profile[] = [];
  const faults = new Map<string, ConfigError>();
  for (const [name, given] of Object.entries(parseConfig(text, file).config.profiles ?? {})) {
    const adapter = adapters.find(({ id, aliases }) => [id, ...aliases].includes(given.agent));
    if (adapter) {
      const command = given.command?.map(expand) ?? [adapter.process.executables[0]];
      const env = Object.entries(given.env ?? {}).map(([key, value]) => [key, expand(value)]);
      usable.push({ name, agent: adapter.id, command, env: Object.fromEntries(env) });
    } else {
      const cause = `profiles.${name}.agent must be one of ${adapters.map(({ id }) => id).join(", ")}`;
      const line = tomlDocument(file, text).lineOf(["profiles", name, "agent"]);
      faults.set(name, new ConfigError(file, line, cause));
    }
  }
  return {
    usable,
    faults: [...faults.values()],
    pick(name: string): Profile {
      const profile = usable.find((each) => each.name === name);
      if (profile) return profile;
      const others = usable.map((each) => each.name).join(", ") || "none";
      const cause = `there is no [profiles.${plainText(name)}]. It has: ${others}`;
      throw faults.get(name) ?? new ConfigError(file, undefined, cause);
    },
  };
}
