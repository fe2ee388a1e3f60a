import { commandHooks, defineAdapter, hookScript } from "@nagi/core";
import manifest from "../package.json";
import { input } from "./input.js";
import { restore } from "./restore.js";
import { screen } from "./screen.js";
import { transcript } from "./transcript.js";

const script = hookScript({
  path: "hooks/nagi-agent-state.sh",
  events: {
    sessionId: ["sessionId", "session_id"],
    // A subagent's prompt comes under a conversation id of its own.
    foreign: [[{ field: "subagentType", present: true }]],
    // Going back to a conversation that is still open starts none: only a prompt shows it.
    rules: [{ on: ["SessionStart", "UserPromptSubmit"], does: ["identify"] }],
  },
});

/**
 * Grok Build reports which conversation is open. Its state is read from the screen, since no event
 * marks an approval until the command has ended.
 */
export const grok = defineAdapter({
  id: "grok",
  displayName: "Grok Build",
  aliases: ["grok-build"],
  packageVersion: manifest.version,
  authority: "session",
  process: {
    executables: ["grok"],
    names: ["grok-native"],
    scriptPaths: ["@xai-official/grok/"],
    headless: [
      ...["-p", "--single", "--prompt-file", "--prompt-json", "--json-schema"],
      ...["agent", "clone", "completions", "cursor-worker", "doctor", "du", "disk-usage", "export"],
      ...["help", "inspect", "leader", "login", "logout", "mcp", "memory", "models", "plugin"],
      ...["sessions", "setup", "trace", "update", "usage", "version", "v", "worktree", "wrap"],
    ],
    childMarkers: ["GROK_SESSION_ID", "GROK_HOOK_EVENT", "GROK_HOOK_NAME", "GROK_WORKSPACE_ROOT"],
    toolEnv: {
      // With any other value it is the user's choice of agent definition.
      GROK_AGENT: "1",
      NO_COLOR: "1",
      CLICOLOR: "0",
      FORCE_COLOR: "0",
      PAGER: "cat",
      MANPAGER: "cat",
      GH_PAGER: "cat",
      GIT_PAGER: "cat",
      GIT_EDITOR: "true",
      GIT_SEQUENCE_EDITOR: "true",
      GIT_TERMINAL_PROMPT: "0",
    },
  },
  configDir: { default: "~/.grok", overrides: { GROK_HOME: "{}" } },
  changes: [script, commandHooks({ file: "hooks/nagi.json", ownFile: true, script, timeout: 10 })],
  screen,
  input,
  transcript,

  resumeCommand: (conversation) => ["grok", "--resume", conversation],
  restore,

  limits: [
    "Of several conversations in one Grok, Nagi stores the one that last began or had a prompt.",
    "Nagi gives only the answers that count once. Always-approve must be chosen in the pane.",
  ],
});

export default grok;
