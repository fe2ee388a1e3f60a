export type * from "./adapter.js";
export { isAtLeast } from "./agent-version.js";
export { type CommandHooksOptions, commandHooks } from "./changes/command-hooks.js";
export { type ConfigFile, readJson, readToml, readYaml } from "./changes/config-file.js";
export { type JsonDialect, type JsonHooksOptions, jsonHooks } from "./changes/json-hooks.js";
export { type JsonKeyOptions, jsonKey } from "./changes/json-key.js";
export { hooksSwitch } from "./changes/switch-check.js";
export { type TomlHookEntry, type TomlHooksOptions, tomlHooks } from "./changes/toml-hooks.js";
export { type TomlKeyOptions, tomlKey } from "./changes/toml-key.js";
export { type YamlListItemOptions, yamlListItem } from "./changes/yaml-list-item.js";
export type * from "./daemon.js";
export { defineAdapter } from "./define-adapter.js";
export type { AdapterDefinition, AgentVersionFacts, ScreenOnlyDefinition } from "./definition.js";
export type { Check, Fault } from "./doctor/check.js";
export { moduleProbe } from "./doctor/module-probe.js";
export type * from "./doctor/probe.js";
export { type DataPath, type JsonValue, valueAt } from "./edit/data.js";
export type { TomlValue } from "./edit/toml.js";
export type { Environment } from "./environment.js";
export * from "./errors.js";
export type { HookRunner } from "./hook/hook-runner.js";
export { type HookScript, type HookScriptOptions, hookScript } from "./hook/hook-script.js";
export type { ConfigDir, ConfigLocation, Place } from "./install/config-dir.js";
export {
  type HookSample,
  type OwnedFile,
  type OwnedFileOptions,
  ownedFile,
} from "./install/owned-file.js";
export type * from "./install/plan.js";
export { providerVariables } from "./providers.js";
export type { Condition, Effect, EventRule, EventTable } from "./schemas/events.js";
export type { Authority } from "./schemas/facts.js";
export type { ProcessFacts } from "./schemas/process.js";
export type { FlagFacts, RestoreFacts } from "./schemas/restore.js";
export type {
  ChangeReport,
  Detection,
  FileOutcome,
  FileRole,
  Finding,
  IntegrationStatus,
  Turn,
} from "./schemas/results.js";
export type { StatusFileFacts } from "./schemas/status-file.js";
export type * from "./screen/input.js";
export type * from "./screen/rule.js";
export type { TitleFacts, TranscriptFacts, TranscriptRow } from "./transcript/facts.js";
