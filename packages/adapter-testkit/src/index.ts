export { type AdapterExpectations, describeAdapter } from "./contract.js";
export * from "./input.js";
export { type InstalledHook, installHook, readCapture, WAYS, type Way } from "./installed-hook.js";
export * from "./plugin-contract.js";
export { type RecordingSocket, recordingSocket, summarise } from "./recording-socket.js";
export * from "./run-plugin.js";
export { type ScratchHome, scratchHome } from "./scratch-home.js";
export * from "./screens.js";
export * from "./transcript.js";
