import { type JsonValue, valueAt } from "../edit/data.js";
import { setJsonValues } from "../edit/json.js";
import { parseJson } from "../edit/json-parse.js";
import type { Change, Plan } from "../install/plan.js";
import { type ConfigFile, editConfig } from "./config-file.js";

export interface JsonKeyOptions extends ConfigFile {
  key: readonly string[];
  value: JsonValue;
}

/** Adds a key that a JSON file must have. An existing value is kept, and uninstall leaves it. */
export function jsonKey(options: JsonKeyOptions): Change {
  const { key, value } = options;
  return {
    facts: { file: options.file },
    install(plan: Plan): void {
      editConfig(plan, options, (source) =>
        valueAt(parseJson(source), key) === undefined
          ? setJsonValues(source, [{ path: key, value }])
          : source.text,
      );
    },
    uninstall(): void {},
  };
}
