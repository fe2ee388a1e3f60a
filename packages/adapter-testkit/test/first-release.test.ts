// The example adapter as the first release had it. Adapters of that shape must keep working.
import { defineAdapter, hookScript, hooksSwitch, jsonHooks } from "@nagi/core";
import { describeAdapter } from "../src/index.js";

const script = hookScript({
  path: "hooks/nagi-agent-state.sh",
  events: {
    sessionId: ["session_id"],
    foreign: [[{ field: "agent_id", present: true }]],
    rules: [{ on: ["SessionStart"], does: ["identify"] }],
  },
});

const adapter = defineAdapter({
  id: "qwen",
  displayName: "Qwen Code",
  aliases: ["qwen-code"],
  packageVersion: "1.0.0",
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
    jsonHooks({
      file: "settings.json",
      label: "settings",
      script,
      at: ["hooks"],
      events: script.eventNames,
      // No timeout: older releases read it as milliseconds, and newer ones as seconds.
      entry: (command) => ({ hooks: [{ type: "command", command }] }),
    }),
  ],
  screen: [{ id: "turn", state: "working", region: "below_rule", contains: "Enter to steer" }],
  resumeCommand: (session) => ["qwen", "--resume", session],
  restore: {
    keepFlags: { "-m": "value", "--model": "value", "--approval-mode": "value" },
    keepEnv: ["QWEN_RUNTIME_DIR"],
  },
  checks: [hooksSwitch("settings.json", "disableAllHooks")],
  limits: ["--bare and --safe-mode run no hooks, so those sessions are not stored."],
});

describeAdapter(adapter, {
  file: ".qwen/hooks/nagi-agent-state.sh",
  resume: ["qwen", "--resume", "abc-123"],
  overrides: { QWEN_HOME: "moved/hooks/nagi-agent-state.sh" },
  userFiles: { ".qwen/settings.json": '{\n  // Mine.\n  "ui": { "theme": "Dracula" }\n}\n' },
});
