import { removeTomlKey, setTomlKey, type TomlValue } from "../edit/toml.js";
import type { Change, Plan } from "../install/plan.js";
import { type ConfigFile, editConfig } from "./config-file.js";

export interface TomlKeyOptions extends ConfigFile {
  key: readonly string[];
  value: TomlValue;
  /** Older names of the key, which are removed. */
  supersedes?: readonly (readonly string[])[];
}

/** Sets one key of a TOML file in a plan, keeping every other byte. Creates a missing file. */
export function writeTomlKey(plan: Plan, options: TomlKeyOptions): void {
  const { key, value } = options;
  // An older name does no harm, so it is no reason to refuse a read-only file.
  const supersedes = plan.isReadOnly?.(options.file) ? [] : (options.supersedes ?? []);
  editConfig(plan, options, (source) =>
    supersedes.reduce(
      (text, oldKey) => removeTomlKey({ ...source, text }, oldKey),
      setTomlKey(source, key, value),
    ),
  );
}

/** Removes one key of a TOML file in a plan, keeping its comments and every other byte. */
export function deleteTomlKey(plan: Plan, options: ConfigFile & { key: readonly string[] }): void {
  editConfig(plan, options, (source) => removeTomlKey(source, options.key));
}

/** Sets a TOML key. Uninstall leaves it, as the user's own settings may depend on it by then. */
export function tomlKey(options: TomlKeyOptions): Change {
  return {
    facts: { file: options.file },
    install: (plan: Plan): void => writeTomlKey(plan, options),
    uninstall(): void {},
  };
}
