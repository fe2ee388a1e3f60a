export * from "./plugin-contract.js";
export * from "./run-plugin.js";
