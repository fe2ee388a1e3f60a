import { commandHooks, defineAdapter, hookScript, hooksSwitch } from "@nagi/core";
import manifest from "../package.json" with { type: "json" };
import { input } from "./input.js";
import { restore } from "./restore.js";
import { screen } from "./screen.js";
import { transcript } from "./transcript.js";

const script = hookScript({
  path: "hooks/nagi-agent-state.sh",
  events: {
    sessionId: ["session_id"],
    transcriptPath: "transcript_path",
    foreign: [[{ field: "agent_id", present: true }]],
    rules: [
      // Qwen saves nothing until the first prompt.
      {
        on: ["SessionStart"],
        when: [{ field: "source", is: ["startup", "clear"] }],
        does: ["begin"],
      },
      { on: ["SessionStart", "UserPromptSubmit"], does: ["identify"] },
    ],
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
  input,
  transcript,
  resumeCommand: (conversation) => ["qwen", "--resume", conversation],
  restore,
  checks: [hooksSwitch("settings.json", "disableAllHooks")],
  limits: ["--bare and --safe-mode run no hooks, so those sessions are not stored."],
});
