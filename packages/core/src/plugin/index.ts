/**
 * The runtime of plugins that run inside an agent. It imports only `node:` modules,
 * so a plugin bundles into one file that runs in Node and Bun, worker threads included.
 */
export { type Activity, trackActivity } from "./activity.js";
export { neverThrow } from "./never-throw.js";
export {
  createReporter,
  type Reporter,
  type ReporterOptions,
  type Session,
  type SessionStart,
} from "./reporter.js";
