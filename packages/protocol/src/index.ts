export * from "./client.js";
export * from "./listen-for-reports.js";
export { parseRequest } from "./parse-request.js";
export { eventSchema } from "./schemas/events.js";
export { methods } from "./schemas/methods.js";
export { findSocketOwner, markSocketOwner } from "./socket-owner.js";
