// Everything that loads no schema library, for programs that must start fast.
export { Connection, type RequestOptions } from "./connection.js";
export * from "./constants.js";
export * from "./encode.js";
export * from "./errors.js";
export * from "./ids.js";
export * from "./lines.js";
export * from "./nagi-client.js";
export * from "./next-in-need.js";
export * from "./paths.js";
export * from "./pipe.js";
export type * from "./reports.js";
export type {
  AgentInfo,
  AgentSessionInfo,
  Explanation,
  HostInfo,
  PaneInfo,
  PaneRead,
  Question,
  ServerInfo,
  TabInfo,
  WorkspaceInfo,
} from "./schemas/entities.js";
export type { NagiEvent, StatusEvent, Subscription } from "./schemas/events.js";
export type { HistoryEntry, Hold } from "./schemas/history.js";
export type { Method, Params, ParsedParams, Request, Result } from "./schemas/methods.js";
