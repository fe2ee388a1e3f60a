import { defineAdapter, hookScript, jsonHooks, jsonKey } from "@nagi/core";
import manifest from "../package.json";
import { input } from "./input.js";
import { restore } from "./restore.js";
import { screen } from "./screen.js";

const script = hookScript({
  path: "nagi-agent-state.sh",
  events: {
    sessionId: ["session_id", "sessionId", "conversation_id", "conversationId"],
    foreign: [
      [{ field: "is_background_agent", is: [true] }],
      // Another agent, which also runs the hooks in Cursor's file.
      [
        { field: "hookEventName", present: true },
        { field: "workspaceRoot", present: true },
      ],
    ],
    // /clear and /new start no conversation. `beforeSubmitPrompt` would show the new chat sooner,
    // but it is a gate, and Cursor may take a gate's silence for a refusal.
    rules: [{ on: ["sessionStart", "stop"], does: ["identify"] }],
  },
  runner: { shell: "login", hereDocument: true },
});

/** Cursor Agent CLI reports which conversation is open; its state is read from the screen. */
export const cursor = defineAdapter({
  id: "cursor",
  displayName: "Cursor Agent CLI",
  aliases: ["cursor-agent"],
  packageVersion: manifest.version,
  authority: "session",
  // Its installer also links `agent`, a name too common to trust unless it leads here.
  process: {
    executables: ["cursor-agent"],
    headless: ["-p", "--print", "login", "update", "mcp"],
    scriptPaths: ["/cursor-agent/versions/"],
  },
  configDir: { default: "~/.cursor", overrides: { CURSOR_CONFIG_DIR: "{}" } },
  changes: [
    script,
    jsonKey({ file: "hooks.json", label: "hooks", key: ["version"], value: 1 }),
    jsonHooks({
      file: "hooks.json",
      label: "hooks",
      script,
      at: ["hooks"],
      events: script.eventNames,
      entry: (command) => ({ command }),
    }),
  ],
  screen,
  input,

  resumeCommand: (conversation) => ["cursor-agent", "--resume", conversation],
  restore,

  limits: [
    "This integration is tested against Cursor's documented hooks, not against Cursor itself.",
    "After /clear or /new, the pane keeps its previous chat until the first turn of the new one ends.",
    "Cursor may read hooks from ~/.cursor even when CURSOR_CONFIG_DIR is set. If no session arrives, install once more with it unset.",
  ],
});

export default cursor;
