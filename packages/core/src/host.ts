// What Nagi's own server, CLI and testkit need in order to run adapters. Adapters need none of it.
export { deleteTomlKey, writeTomlKey } from "./changes/toml-key.js";
export { type Document, jsonDocument, tomlDocument } from "./edit/document.js";
export {
  type DroppedEvent,
  dropFolderOf,
  paneOfDropFile,
  parseDropFile,
} from "./hook/drop-file.js";
export { EVENT_VARIABLE } from "./hook/event-table.js";
export { hookRuns } from "./hook/hook-runner.js";
export {
  createHookInterpreter,
  type HookInterpreter,
  type HookMemory,
} from "./hook/interpreter.js";
export { OUTSIDE_FOLDER, outsideSender, WATCHER_FILE } from "./hook/outside.js";
export { eventNameOf } from "./hook/read-event.js";
export { sampleEvent } from "./hook/sample-event.js";
export { brokenLinkFault, decodeText, readText, writeRefusal } from "./install/disk.js";
export { runPlan } from "./install/writer.js";
export { nodeProgram } from "./node-program.js";
export { factsSchema } from "./schemas/facts.js";
export { ID_PATTERN, ID_RULE } from "./schemas/names.js";
export {
  changeReportSchema,
  detectionSchema,
  findingSchema,
  statusSchema,
  turnSchema,
} from "./schemas/results.js";
export { classifyScreen, usesProgress } from "./screen/classify.js";
export { loadScreenDetector, type ScreenDetector } from "./screen/detector.js";
export { readPromptBox } from "./screen/prompt-box.js";
export { readQuestion } from "./screen/question.js";
export { findInputFault, findRuleFault } from "./screen/schema.js";
