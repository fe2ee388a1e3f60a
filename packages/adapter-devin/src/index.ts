import { commandHooks, defineAdapter, hookScript } from "@nagi/core";
import manifest from "../package.json";
import { input } from "./input.js";
import { restore } from "./restore.js";
import { screen } from "./screen.js";

const script = hookScript({
  path: "nagi-agent-state.sh",
  events: {
    sessionId: ["session_id", "sessionId"],
    // /new and /resume change the id in a running process. No event reliably follows an interrupt,
    // so none of them gives a state.
    rules: [
      { on: ["SessionStart", "UserPromptSubmit"], does: ["identify"] },
      {
        on: ["PreToolUse", "PostToolUse", "PermissionRequest", "Stop"],
        does: ["identify"],
        frequent: true,
      },
    ],
  },
});

/** Devin CLI reports which conversation is open; its state is read from the screen. */
export const devin = defineAdapter({
  id: "devin",
  displayName: "Devin CLI",
  aliases: ["devin-cli"],
  packageVersion: manifest.version,
  authority: "session",
  process: {
    executables: ["devin"],
    headless: ["-p", "--print", "acp", "auth"],
    names: ["devin-cli"],
    childMarkers: ["DEVIN_PROJECT_DIR"],
  },
  configDir: { default: "~/.config/devin", overrides: { XDG_CONFIG_HOME: "{}/devin" } },
  changes: [
    script,
    commandHooks({ file: "config.json", script, timeout: 10, accepts: { comments: true } }),
  ],
  screen,
  input,

  resumeCommand: (conversation) => ["devin", "--resume", conversation],
  restore,

  limits: [
    "This integration is tested against Devin's documented hooks, not against Devin itself.",
    "Under `devin daemon`, hooks may get another pane's variables, and a session may then be lost or stored for the wrong pane. `--process-model in-process` avoids the daemon.",
    "`--config PATH` replaces the config file that holds the hook, so those sessions are not stored.",
  ],
});

export default devin;
