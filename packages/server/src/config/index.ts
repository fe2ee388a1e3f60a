export type { Profile } from "../model/launch.js";
export { describePrefix, type Prefix, prefixClash } from "../terminals/prefix.js";
export { type Profiles, readProfiles } from "./profiles.js";
export { ConfigError, type LoadedConfig, parseConfig, readConfig } from "./read-config.js";
export type { Config } from "./schema.js";
