import { defineAdapter, hookScript, isAtLeast, tomlHooks } from "@nagi/core";
import manifest from "../package.json";
import { TURN_STARTED_SINCE, validHooks } from "./checks.js";
import { events } from "./events.js";
import { input } from "./input.js";
import { restore } from "./restore.js";
import { screen } from "./screen.js";
import { transcript } from "./transcript.js";

const script = hookScript({ path: "hooks/nagi-agent-state.sh", events });

/** Kimi Code CLI reports its state and conversation through hooks. */
export const kimi = defineAdapter({
  id: "kimi",
  displayName: "Kimi Code CLI",
  aliases: ["kimi-code"],
  packageVersion: manifest.version,
  authority: "lifecycle",
  process: {
    executables: ["kimi"],
    headless: [
      "-p",
      "--prompt",
      "acp",
      "web",
      "server",
      "rc",
      "remote",
      "login",
      "doctor",
      "vis",
      "upgrade",
      "update",
    ],
    names: ["kimi-code"],
    scriptPaths: ["@moonshot-ai/kimi-code/"],
  },
  configDir: { default: "~/.kimi-code", overrides: { KIMI_CODE_HOME: "{}" } },
  agentVersion: { minimum: "0.14.0", milestones: [TURN_STARTED_SINCE] },
  changes: [
    script,
    tomlHooks({
      file: "config.toml",
      label: "config",
      script,
      // One event that Kimi does not know disables every hook, the user's too.
      entries: ({ agentVersion }) =>
        script.eventNames
          .filter((event) => event !== "TurnStarted" || isAtLeast(agentVersion, TURN_STARTED_SINCE))
          .map((event) => ({ event, timeout: 10 })),
    }),
  ],
  screen,
  input,
  transcript,

  resumeCommand: (conversation) => ["kimi", "--session", conversation],
  restore,

  checks: [validHooks],
  limits: [
    "Kimi fires no event when another hook blocks a prompt, or when /compact fails. The pane then stays working until the next turn ends.",
  ],
});

export default kimi;
