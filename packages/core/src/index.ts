export type * from "./adapter.js";
export { type AgentVersionFacts, isAtLeast } from "./agent-version.js";
export { type ConfigFile, readJson, readToml, readYaml } from "./changes/config-file.js";
export * from "./changes/json-hooks.js";
export * from "./changes/json-key.js";
export { hooksSwitch } from "./changes/switch-check.js";
export * from "./changes/toml-hooks.js";
export * from "./changes/toml-key.js";
export * from "./changes/yaml-list-item.js";
export { type AdapterDefinition, defineAdapter } from "./define-adapter.js";
export type { Check, Fault } from "./doctor/check.js";
export { moduleProbe } from "./doctor/module-probe.js";
export { type DataPath, type JsonValue, valueAt } from "./edit/data.js";
export type { TomlValue } from "./edit/toml.js";
export * from "./errors.js";
export {
  type DroppedEvent,
  dropFolderOf,
  paneOfDropFile,
  parseDropFile,
} from "./hook/drop-file.js";
export type { Condition, Effect, EventRule, EventTable } from "./hook/event-table.js";
export { type HookScript, type HookScriptOptions, hookScript } from "./hook/hook-script.js";
export {
  createHookInterpreter,
  type HookInterpreter,
  type HookMemory,
} from "./hook/interpreter.js";
export type { ConfigDir, Place } from "./install/config-dir.js";
export type * from "./install/hook-command.js";
export { type OwnedFile, type OwnedFileOptions, ownedFile } from "./install/owned-file.js";
export type * from "./install/plan.js";
export * from "./install/writer.js";
export * from "./screen/classify.js";
export * from "./screen/detector.js";
export type * from "./screen/rule.js";
