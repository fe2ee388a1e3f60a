import { commandHooks, defineAdapter, hookScript, hooksSwitch } from "@nagi/core";
import manifest from "../package.json" with { type: "json" };
import { screen } from "./screen.js";

const script = hookScript({
  path: "hooks/nagi-agent-state.sh",
  events: {
    sessionId: ["session_id"],
    foreign: [[{ field: "agent_id", present: true }]],
    rules: [{ on: ["SessionStart"], does: ["identify"] }],
  },
});

export default defineAdapter({
  id: "qwen",
  displayName: "Qwen Code",
  aliases: ["qwen-code"],
  packageVersion: manifest.version,
  authority: "session",
  process: {
    executables: ["qwen"],
    // The command is a launcher, and the agent its grandchild.
    scriptPaths: ["@qwen-code/qwen-code/"],
    childMarkers: ["QWEN_CODE", "QWEN_CODE_SESSION_ID", "QWEN_CODE_NO_RELAUNCH"],
  },
  configDir: { default: "~/.qwen", overrides: { QWEN_HOME: "{}" } },
  changes: [
    script,
    // No timeout: older releases read it as milliseconds, and newer ones as seconds.
    commandHooks({ file: "settings.json", script }),
  ],
  screen,
  resumeCommand: (conversation) => ["qwen", "--resume", conversation],
  restore: {
    keepFlags: { "-m": "value", "--model": "value", "--approval-mode": "value" },
    keepEnv: ["QWEN_RUNTIME_DIR"],
  },
  checks: [hooksSwitch("settings.json", "disableAllHooks")],
  limits: ["--bare and --safe-mode run no hooks, so those sessions are not stored."],
});
