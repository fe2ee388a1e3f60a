import { defineAdapter, hookScript, hooksSwitch, jsonHooks } from "@nagi/core";
import manifest from "../package.json";
import { input } from "./input.js";
import { restore } from "./restore.js";
import { screen } from "./screen.js";
import { transcript } from "./transcript.js";

const script = hookScript({
  path: "hooks/nagi-agent-state.sh",
  events: {
    sessionId: ["session_id", "sessionId"],
    // A subagent's prompt comes under a conversation id of its own.
    foreign: [[{ field: "parent_agent_id", present: true }]],
    // Going back to an earlier conversation of the same process starts none: only a prompt shows
    // it.
    rules: [{ on: ["SessionStart", "UserPromptSubmit"], does: ["identify"] }],
  },
  runner: { shell: "bash" },
});

/** GitHub Copilot CLI reports which conversation is open; its state is read from the screen. */
export const copilot = defineAdapter({
  id: "copilot",
  displayName: "GitHub Copilot CLI",
  aliases: ["github-copilot", "copilot-cli"],
  packageVersion: manifest.version,
  authority: "session",
  process: {
    executables: ["copilot"],
    headless: [
      "-p",
      "--prompt",
      "--acp",
      "login",
      "init",
      "config",
      "update",
      "workflow",
      "sessions",
      "plugin",
      "mcp",
    ],
    scriptPaths: ["@github/copilot/"],
    childMarkers: ["COPILOT_CLI"],
  },
  configDir: { default: "~/.copilot", overrides: { COPILOT_HOME: "{}" } },
  changes: [
    script,
    jsonHooks({
      file: "settings.json",
      label: "settings",
      script,
      at: ["hooks"],
      events: script.eventNames,
      entry: (bash) => ({ type: "command", bash, timeoutSec: 10 }),
      accepts: { comments: true, trailingCommas: true, bom: true },
    }),
  ],
  screen,
  input,
  transcript,

  resumeCommand: (conversation) => ["copilot", `--resume=${conversation}`],
  restore,

  checks: [hooksSwitch("settings.json", "disableAllHooks")],
  limits: ["Copilot names a session only with its first prompt, also after /new."],
});

export default copilot;
