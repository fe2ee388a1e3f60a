import { commandHooks, defineAdapter, hookScript, tomlKey } from "@nagi/core";
import manifest from "../package.json";
import { hooksEnabled, trusted } from "./checks.js";
import { daemon } from "./daemon.js";
import { input } from "./input.js";
import { restore } from "./restore.js";
import { screen } from "./screen.js";
import { transcript } from "./transcript.js";

const script = hookScript({
  path: "nagi-agent-state.sh",
  events: {
    sessionId: ["session_id"],
    foreign: [
      [{ field: "agent_id", present: true }],
      // Set only for what a tool starts, such as `codex exec`.
      [{ env: "CODEX_THREAD_ID", present: true }],
    ],
    // Under the shared daemon a conversation start may fit several panes. Each prompt is another
    // chance.
    rules: [{ on: ["SessionStart", "UserPromptSubmit"], does: ["identify"] }],
  },
  runner: { shell: "login" },
});

/** Codex reports which conversation is open; its state is read from the screen. */
export const codex = defineAdapter({
  id: "codex",
  displayName: "Codex",
  aliases: ["codex-cli"],
  packageVersion: manifest.version,
  authority: "session",
  process: {
    executables: ["codex"],
    headless: [
      "exec",
      "e",
      "review",
      "login",
      "logout",
      "mcp",
      "mcp-server",
      "plugin",
      "app-server",
      "remote-control",
      "completion",
      "update",
      "doctor",
      "sandbox",
      "debug",
      "queue",
      "exec-server",
      "features",
      "agents",
    ],
    scriptPaths: ["@openai/codex/"],
    switchSources: ["startup", "clear", "resume", "compact"],
    childMarkers: [
      "CODEX_APPLY_PATCH_PRESERVE_LINE_ENDINGS",
      "CODEX_CI",
      "CODEX_MANAGED_BY_NPM",
      "CODEX_MANAGED_PACKAGE_ROOT",
      "CODEX_SANDBOX_NETWORK_DISABLED",
      "CODEX_SESSION_ID",
      "CODEX_THREAD_ID",
      "CODEX_TOOL_CALL_ID",
      "CODEX_VERSION",
    ],
    toolEnv: { NO_COLOR: "1", PAGER: "cat", GIT_PAGER: "cat", GH_PAGER: "cat" },
    sharedDaemon: true,
    daemonArgument: "--managed-daemon",
  },
  configDir: { default: "~/.codex", overrides: { CODEX_HOME: "{}" } },
  changes: [
    script,
    // Any change to this entry voids the user's trust in it.
    commandHooks({
      file: "hooks.json",
      script,
      timeout: 10,
      accepts: { comments: false, trailingCommas: false, bom: false },
    }),
    tomlKey({
      file: "config.toml",
      label: "config",
      key: ["features", "hooks"],
      value: true,
      supersedes: [["codex_hooks"], ["features", "codex_hooks"]],
    }),
  ],
  screen,
  input,
  transcript,
  daemon,

  resumeCommand: (conversation) => ["codex", "resume", conversation],
  restore,

  checks: [hooksEnabled, trusted(script)],
  limits: ["Codex names a session only with its first prompt, also after /new and /clear."],
});

export default codex;
