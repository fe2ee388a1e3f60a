export type * from "./adapter.js";
export * from "./errors.js";
export type * from "./install/hook-command.js";
export type * from "./install/plan.js";
export * from "./install/writer.js";
export * from "./screen/classify.js";
export * from "./screen/detector.js";
export type * from "./screen/rule.js";
