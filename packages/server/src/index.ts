export * from "./config/index.js";
export { startServer } from "./server.js";
export type * from "./server-handle.js";
export { type SessionProcesses, sessionProcesses } from "./session-processes.js";
export { prepareFolders } from "./support/folders.js";
export { ServerError, type ServerFault } from "./support/server-error.js";
export type { EngineKind, KeyBinding } from "./terminals/engine.js";
