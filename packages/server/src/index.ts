export * from "./config/index.js";
export type { EngineKind, KeyBinding } from "./engine/pane-engine.js";
export { prepareFolders } from "./folders.js";
export { ServerError, type ServerFault } from "./server-error.js";
export type * from "./server-handle.js";
export { startServer } from "./start-server.js";
