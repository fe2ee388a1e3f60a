import { readFile, stat } from "node:fs/promises";
import { parse, TomlError } from "smol-toml";
import * as v from "valibot";
import { plainText } from "../plain-text.js";
import { codeOf, messageOf } from "../server-error.js";
import { type Config, configSchema } from "./schema.js";

const MAX_CONFIG_BYTES = 256 * 1024;
const MAX_UNKNOWN_KEYS = 10;
const MARKER = "nagi-key-marker";

type KeyPath = readonly string[];

/** A `config.toml` that cannot be used. The message names the file and, if there is one, the line. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
  readonly fix = "Fix the file and run this again.";
  readonly file: string;
  /** Counted from 1. */
  readonly line: number | undefined;

  constructor(file: string, line: number | undefined, cause: string) {
    super(describe(file, line, cause));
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
  return parseConfig(await readConfigText(file), file);
}

/** @throws ConfigError */
export async function readConfigText(file: string): Promise<string> {
  let text = "";
  try {
    const stats = await stat(file);
    if (stats.isDirectory() || stats.isFIFO()) throw new Error("it is not a regular file");
    if (stats.size > MAX_CONFIG_BYTES) throw new Error(`it is over ${MAX_CONFIG_BYTES / 1024} KiB`);
    text = new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file));
  } catch (error) {
    if (codeOf(error) !== "ENOENT") {
      throw new ConfigError(file, undefined, `cannot be read: ${messageOf(error)}`);
    }
  }
  return text;
}

/**
 * Checks the text of a `config.toml`; `file` is only for messages.
 * @throws ConfigError
 */
export function parseConfig(text: string, file: string): LoadedConfig {
  let data: unknown;
  try {
    data = parse(text);
  } catch (error) {
    const line = error instanceof TomlError ? error.line : undefined;
    throw new ConfigError(file, line, messageOf(error).split("\n", 1).join(""));
  }
  const checked = v.safeParse(configSchema, data, { abortEarly: true });
  if (!checked.success) {
    const [issue] = checked.issues;
    const path = (issue.path ?? []).map(({ key }) => String(key));
    throw new ConfigError(file, lineOfKey(text, path), causeOf(issue, path));
  }
  const warnings = unknownKeys(data, checked.output, [])
    .slice(0, MAX_UNKNOWN_KEYS)
    .map((path) =>
      describe(file, lineOfKey(text, path), `${path.join(".")} is not a setting, and is ignored`),
    );
  return { config: checked.output, warnings };
}

function causeOf({ expected, received, message }: v.BaseIssue<unknown>, path: KeyPath): string {
  const key = path.join(".");
  if (path[0] !== "profiles") return `${key} must be ${message}, not ${received}`;
  if (expected === "never") return `${key} is not a setting: a profile has agent, command and env`;
  // A profile's values are not quoted back, since they may hold a key.
  return received === "undefined" ? `${key} is missing` : `${key} must be ${message}`;
}

function describe(file: string, line: number | undefined, cause: string): string {
  return `${file}${line === undefined ? "" : ` (line ${line})`}: ${plainText(cause, 300)}.`;
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** The keys that the schema dropped. */
function unknownKeys(given: unknown, kept: unknown, path: KeyPath): KeyPath[] {
  if (!isTable(given) || !isTable(kept)) return [];
  return Object.keys(given).flatMap((key) =>
    Object.hasOwn(kept, key)
      ? unknownKeys(given[key], kept[key], [...path, key])
      : [[...path, key]],
  );
}

/**
 * The parser keeps no positions, so this finds the line on which renaming the key has an effect.
 * A key that is missing, or an item of a list, has the line of what holds it.
 */
export function lineOfKey(text: string, path: KeyPath): number | undefined {
  const key = path.at(-1);
  if (key === undefined) return undefined;
  const word = new RegExp(`(?<![\\w-])${key.replace(/\W/g, "\\$&")}(?![\\w-])`);
  const lines = text.split("\n");
  const index = lines.findIndex((line, at) => {
    if (!word.test(line)) return false;
    try {
      let value: unknown = parse(lines.with(at, line.replace(word, MARKER)).join("\n"));
      for (const step of path.with(-1, MARKER)) value = isTable(value) ? value[step] : undefined;
      return value !== undefined;
    } catch {
      return false;
    }
  });
  return index === -1 ? lineOfKey(text, path.slice(0, -1)) : index + 1;
}
