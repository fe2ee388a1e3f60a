export { describePrefix, type Prefix } from "./prefix.js";
export { ConfigError, type LoadedConfig, parseConfig, readConfig } from "./read-config.js";
export type { Config } from "./schema.js";
