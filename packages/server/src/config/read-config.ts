import { existsSync, realpathSync } from "node:fs";
import { devNull } from "node:os";
import { type DataPath, type IntegrationError, isIntegrationError } from "@nagi/core";
import { brokenLinkFault, readText, tomlDocument } from "@nagi/core/host";
import * as v from "valibot";
import { plainText } from "../support/plain-text.js";
import { type Config, configSchema, VARIABLE_NAME } from "./schema.js";

const MAX_CONFIG_KIB = 256;
const MAX_UNKNOWN_KEYS = 10;

/** A `config.toml` that cannot be used. The message names the file and, if there is one, the line. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
  readonly fix: string;
  readonly file: string;
  /** Counted from 1. */
  readonly line: number | undefined;

  constructor(file: string, line: number | undefined, cause: string | IntegrationError) {
    super(typeof cause === "string" ? describe(file, line, cause) : `${cause.message}.`);
    this.fix = typeof cause === "string" ? "Fix the file and run this again." : cause.fix;
    this.file = file;
    this.line = line;
  }
}

export interface LoadedConfig {
  config: Config;
  /** Keys that mean nothing to this version, each with its line. */
  warnings: string[];
}

/**
 * Reads `config.toml`. A missing file gives the defaults.
 * @throws ConfigError
 */
export async function readConfig(file: string): Promise<LoadedConfig> {
  const text = readConfigText(file);
  const { config, warnings } = parseConfig(text ?? "", file);
  const fault = text === undefined && brokenLinkFault(file);
  return { config, warnings: fault ? [`${fault}, so the defaults apply.`] : warnings };
}

function asConfigError<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw isIntegrationError(error) ? new ConfigError(file, error.line, error) : error;
  }
}

/** @throws ConfigError */
export function readConfigText(file: string): string | undefined {
  // The usual way to ask a program for its defaults.
  if (existsSync(file) && realpathSync(file) === devNull) return "";
  return asConfigError(file, () => readText(file, MAX_CONFIG_KIB));
}

/**
 * Checks the text of a `config.toml`; `file` is only for messages.
 * @throws ConfigError
 */
export function parseConfig(text: string, file: string): LoadedConfig {
  const { data, lineOf } = asConfigError(file, () => tomlDocument(file, text));
  const checked = v.safeParse(configSchema, data, { abortEarly: true });
  if (!checked.success) {
    const [issue] = checked.issues;
    const path = (issue.path ?? []).map(({ key }) => (typeof key === "number" ? key : String(key)));
    throw new ConfigError(file, lineOf(path), causeOf(issue, path));
  }
  const warnings = unknownKeys(data, checked.output, [])
    .slice(0, MAX_UNKNOWN_KEYS)
    .map((path) =>
      describe(file, lineOf(path), `${path.join(".")} is not a setting, and is ignored`),
    );
  return { config: checked.output, warnings };
}

function causeOf(issue: v.BaseIssue<unknown>, path: DataPath): string {
  const { expected, received, message } = issue;
  if (path[0] !== "profiles") return `${path.join(".")} must be ${message}, not ${found(issue)}`;
  // A profile's values are not quoted back, since they may hold a key. So may a name like "KEY=…".
  const isOdd = (step: string | number, depth: number): boolean =>
    depth > 1 && typeof step === "string" && !VARIABLE_NAME.test(step);
  const odd = path.findIndex(isOdd);
  const key = odd === -1 ? path.join(".") : `a name in ${path.slice(0, odd).join(".")}`;
  if (expected === "never") return `${key} is not a setting: a profile has agent, command and env`;
  return received === "undefined" ? `${key} is missing` : `${key} must be ${message}`;
}

/** What the file has in place of a valid value, in TOML's words. */
function found({ input, received }: v.BaseIssue<unknown>): string {
  if (Array.isArray(input)) {
    if (input.length === 0) return "an empty list";
    return input[0] === "" ? 'a list that starts with ""' : "a list";
  }
  return isTable(input) && !(input instanceof Date) ? "a table" : received;
}

function describe(file: string, line: number | undefined, cause: string): string {
  return `${file}${line === undefined ? "" : ` (line ${line})`}: ${plainText(cause, 300)}.`;
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** The keys that the schema dropped. */
function unknownKeys(given: unknown, kept: unknown, path: DataPath): DataPath[] {
  if (!isTable(given) || !isTable(kept)) return [];
  return Object.keys(given).flatMap((key) =>
    Object.hasOwn(kept, key)
      ? unknownKeys(given[key], kept[key], [...path, key])
      : [[...path, key]],
  );
}
