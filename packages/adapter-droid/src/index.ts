import { defineAdapter, hookScript, hooksSwitch } from "@nagi/core";
import manifest from "../package.json";
import { input } from "./input.js";
import { notShadowed, registration } from "./registration.js";
import { restore } from "./restore.js";
import { screen } from "./screen.js";

const script = hookScript({
  path: "hooks/nagi-agent-state.sh",
  events: {
    sessionId: ["session_id"],
    placeholders: ["unknown"],
    foreign: [[{ field: "calling_session_id", present: true }]],
    rules: [{ on: ["SessionStart"], does: ["identify"] }],
  },
});

/** Droid reports which conversation is open; its state is read from the screen. */
export const droid = defineAdapter({
  id: "droid",
  displayName: "Droid",
  aliases: ["factory", "factory-droid"],
  packageVersion: manifest.version,
  authority: "session",
  process: { executables: ["droid"], headless: ["exec", "daemon", "mcp", "update"] },
  configDir: { default: "~/.factory", overrides: { FACTORY_HOME_OVERRIDE: "{}/.factory" } },
  changes: [script, ...registration(script)],
  screen,
  input,

  resumeCommand: (conversation) => ["droid", "--resume", conversation],
  restore,

  checks: [hooksSwitch("settings.json", "hooksDisabled"), notShadowed(script)],
  limits: ["Only `droid exec` is tested for real: the interactive UI needs a Factory login."],
});

export default droid;
