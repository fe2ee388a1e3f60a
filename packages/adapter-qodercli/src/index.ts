import { commandHooks, defineAdapter, hookScript } from "@nagi/core";
import manifest from "../package.json";
import { input } from "./input.js";
import { restore } from "./restore.js";
import { screen } from "./screen.js";

const script = hookScript({
  path: "hooks/nagi-agent-state.sh",
  events: {
    sessionId: ["session_id"],
    foreign: [[{ field: "agent_id", present: true }]],
    rules: [{ on: ["SessionStart"], does: ["identify"] }],
  },
});

/** Qoder CLI reports which conversation is open; its state is read from the screen. */
export const qodercli = defineAdapter({
  id: "qodercli",
  displayName: "Qoder CLI",
  aliases: ["qoder", "qoder-cli"],
  packageVersion: manifest.version,
  authority: "session",
  process: {
    executables: ["qodercli"],
    headless: ["-p", "--print", "--acp"],
    names: ["qoderclicn", "qodercn"],
    scriptPaths: ["@qoder-ai/qodercli/"],
  },
  configDir: { default: "~/.qoder", overrides: { QODER_CONFIG_DIR: "{}" } },
  changes: [script, commandHooks({ file: "settings.json", script, matcher: "*", timeout: 10 })],
  screen,
  input,

  resumeCommand: (conversation) => ["qodercli", "--resume", conversation],
  restore,

  limits: [
    "This integration is tested against Qoder's documented hooks, not against Qoder itself.",
    "Under --config-dir, the hook runs only if it is installed in that directory. Under --setting-sources without `user`, it may not run.",
  ],
});

export default qodercli;
