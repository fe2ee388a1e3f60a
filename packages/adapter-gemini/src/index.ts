import {
  type Check,
  commandHooks,
  defineAdapter,
  hookScript,
  hooksSwitch,
  readJson,
  valueAt,
} from "@nagi/core";
import manifest from "../package.json";
import { input } from "./input.js";
import { restore } from "./restore.js";
import { screen } from "./screen.js";
import { transcript } from "./transcript.js";

const SETTINGS = "settings.json";
/** Gemini shows a running hook by its name, and without one by its whole command. */
const HOOK_NAME = "nagi";

const script = hookScript({
  path: "hooks/nagi-agent-state.sh",
  events: {
    sessionId: ["session_id"],
    transcriptPath: "transcript_path",
    rules: [
      { on: ["SessionStart"], when: [{ field: "source", is: ["resume"] }], does: ["identify"] },
      // After a launch or `/clear`, Gemini refuses to resume the id until it has had a prompt.
      { on: ["SessionStart"], does: ["begin"] },
      // `/resume` fires nothing: only the next prompt shows it.
      { on: ["BeforeAgent"], does: ["identify"] },
    ],
  },
  runner: { shell: "bash" },
});

const notDisabled: Check = {
  name: "disabled",
  passed: `hooksConfig.disabled does not list ${HOOK_NAME}.`,
  run(plan): ReturnType<Check["run"]> {
    const names = valueAt(readJson(plan, SETTINGS), ["hooksConfig", "disabled"]);
    if (!Array.isArray(names) || !names.includes(HOOK_NAME)) return undefined;
    return {
      problem: `"hooksConfig.disabled" in ${plan.resolve(SETTINGS)} turns Nagi's hook off.`,
      fix: `Type /hooks enable ${HOOK_NAME} in Gemini CLI, or take "${HOOK_NAME}" off that list.`,
    };
  },
};

/** Gemini CLI reports which conversation is open; its state is read from the screen. */
export const gemini = defineAdapter({
  id: "gemini",
  displayName: "Gemini CLI",
  aliases: ["gemini-cli"],
  packageVersion: manifest.version,
  authority: "session",
  process: {
    executables: ["gemini"],
    scriptPaths: ["@google/gemini-cli/"],
    headless: [
      ...["-p", "--prompt", "--acp", "--experimental-acp", "-l", "--list-extensions"],
      ...["--list-models", "--list-sessions", "--delete-session"],
      ...["mcp", "extensions", "extension", "skills", "skill", "hooks", "hook", "gemma", "models"],
    ],
    childMarkers: ["GEMINI_CLI", "GEMINI_CLI_IN_SHELL", "GEMINI_CLI_NO_RELAUNCH"],
    switchSources: ["clear", "resume"],
  },
  configDir: { default: "~/.gemini", overrides: { GEMINI_CLI_HOME: "{}/.gemini" } },
  changes: [
    script,
    commandHooks({
      file: SETTINGS,
      script,
      name: HOOK_NAME,
      // Milliseconds.
      timeout: 10_000,
      accepts: { comments: true },
    }),
  ],
  screen,
  input,
  transcript,

  resumeCommand: (conversation) => ["gemini", "--resume", conversation],
  restore,

  checks: [hooksSwitch(SETTINGS, "hooksConfig.enabled", { off: false }), notDisabled],
  limits: [
    "Gemini CLI runs no hook in a folder that you have not trusted.",
    "After /resume, Gemini CLI names the conversation only with the next prompt.",
  ],
});

export default gemini;
