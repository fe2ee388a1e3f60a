import { commandHooks, defineAdapter, hookScript, hooksSwitch } from "@nagi/core";
import manifest from "../package.json";
import { input } from "./input.js";
import { restore } from "./restore.js";
import { screen } from "./screen.js";
import { transcript } from "./transcript.js";

const noTranscript = { field: "transcript_path", present: false };

const script = hookScript({
  path: "hooks/nagi-agent-state.sh",
  events: {
    sessionId: ["session_id"],
    foreign: [
      [{ field: "agent_id", present: true }],
      // `claude -p` run by a tool, and conversations of `claude daemon`, inherit the pane's
      // variables.
      [{ env: "CLAUDE_CODE_SESSION_ATTENDED", is: ["0"] }],
      [{ env: "CLAUDE_CODE_ENTRYPOINT", is: ["sdk-cli", "sdk-ts", "sdk-py"] }],
      [{ env: "CLAUDE_JOB_DIR", present: true }],
      // Several other agents also run hooks from Claude's settings. A variable alone
      // proves nothing, as the real Claude Code may run in their terminals.
      [{ field: "cursor_version", present: true }],
      [
        { field: "hookEventName", present: true },
        { field: "workspaceRoot", present: true },
      ],
      [{ env: "DEVIN_PROJECT_DIR", present: true }, noTranscript],
      [{ env: "COPILOT_CLI", present: true }, noTranscript],
    ],
    rules: [{ on: ["SessionStart"], does: ["identify"] }],
  },
});

/** Claude Code reports which conversation is open; its state is read from the screen. */
export const claude = defineAdapter({
  id: "claude",
  displayName: "Claude Code",
  aliases: ["claude-code"],
  packageVersion: manifest.version,
  authority: "session",
  process: {
    executables: ["claude"],
    headless: [
      "-p",
      "--print",
      "--bg",
      "--agent-id",
      "agents",
      "auth",
      "daemon",
      "doctor",
      "install",
      "logs",
      "mcp",
      "plugin",
      "setup-token",
      "ultrareview",
      "update",
      "upgrade",
    ],
    names: ["claude.exe"],
    scriptPaths: ["@anthropic-ai/claude-code/", "/claude/versions/"],
    switchSources: ["clear", "resume", "compact", "fork"],
    childMarkers: [
      "CLAUDECODE",
      "CLAUDE_CODE_CHILD_SESSION",
      "CLAUDE_CODE_ENTRYPOINT",
      "CLAUDE_CODE_SESSION_ATTENDED",
      "CLAUDE_CODE_SESSION_ID",
      "CLAUDE_JOB_DIR",
      "CLAUDE_CODE_CHILD_NOTES_DIR",
      "CLAUDE_CODE_EXECPATH",
      "CLAUDE_CODE_MESSAGING_SOCKET",
      "CLAUDE_CODE_MESSAGING_TOKEN",
      "CLAUDE_CODE_PERSONS_COREDUMP_FILTER",
      "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS",
      "CLAUDE_EFFORT",
      "CLAUDE_PID",
      "AI_AGENT",
    ],
    toolEnv: { GIT_EDITOR: "true" },
  },
  configDir: { default: "~/.claude", overrides: { CLAUDE_CONFIG_DIR: "{}" } },
  changes: [
    script,
    commandHooks({
      file: "settings.json",
      script,
      matcher: "*",
      timeout: 10,
      accepts: { comments: false, trailingCommas: false, bom: true },
    }),
  ],
  screen,
  input,
  transcript,
  // Undocumented, and seen in 2.1.358.
  statusFile: {
    path: "sessions/{pid}.json",
    rules: [
      { when: { status: "busy" }, state: "working" },
      // The user's own menu.
      { when: { status: "waiting", waitingFor: "dialog open" }, state: "idle" },
      { when: { status: "waiting" }, state: "blocked" },
      { when: { status: "idle" }, state: "idle" },
      // The turn is over, and a command runs on in the background.
      { when: { status: "shell" }, state: "idle" },
    ],
    conversation: "sessionId",
    waitsFor: "waitingFor",
    startTicks: "procStart",
    handover: { from: "parkedJobId", to: "jobId" },
  },

  resumeCommand: (conversation) => ["claude", "--resume", conversation],
  restore,

  checks: [hooksSwitch("settings.json", "disableAllHooks")],
  limits: [
    "Under --bare, --safe-mode, --restricted, or --setting-sources without `user`, the hook does not run, so those sessions are not stored.",
  ],
});

export default claude;
