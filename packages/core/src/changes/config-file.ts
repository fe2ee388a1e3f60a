import { parseJson } from "../edit/json-parse.js";
import { BOM, type Source, withSource } from "../edit/source.js";
import { parseToml } from "../edit/toml-parse.js";
import { parseYaml } from "../edit/yaml-parse.js";
import type { Plan } from "../install/plan.js";

/** One of the user's config files. */
export interface ConfigFile {
  /** Relative to the config directory. */
  file: string;
  /** The word for it in messages: `settings`, `hooks`, `config`. */
  label: string;
}

/** Runs a text edit on a config file. A missing file is edited as empty, and stays so if it can. */
export function editConfig(
  plan: Plan,
  { file, label }: ConfigFile,
  edit: (source: Source) => string,
  owned = false,
): void {
  const before = plan.read(file);
  const path = plan.resolve(file);
  const text = withSource(path, before ?? "", edit);
  if (before === undefined && text === "") return;
  const after = (before?.startsWith(BOM) ? BOM : "") + text;
  if (after !== before) plan.declare?.(file, (blank) => edit({ path, text: blank }));
  plan.write(file, after, { owned, label });
}

function read(plan: Plan, file: string, parse: (source: Source) => unknown): unknown {
  const text = plan.read(file);
  return text === undefined ? undefined : withSource(plan.resolve(file), text, parse);
}

/**
 * The data of a JSON file, comments and trailing commas allowed; `undefined` if missing or empty.
 * @throws IntegrationError with the line, if it cannot be parsed.
 */
export function readJson(plan: Plan, file: string): unknown {
  return read(plan, file, parseJson);
}

/**
 * The data of a TOML file; `undefined` if it is missing.
 * @throws IntegrationError with the line, if it cannot be parsed.
 */
export function readToml(plan: Plan, file: string): unknown {
  return read(plan, file, parseToml);
}

/**
 * The data of a YAML file; `undefined` if it is missing or empty.
 * @throws IntegrationError with the line, if it cannot be parsed.
 */
export function readYaml(plan: Plan, file: string): unknown {
  return read(plan, file, parseYaml) ?? undefined;
}
