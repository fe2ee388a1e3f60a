import { commandHooks, defineAdapter, hookScript } from "@nagi/core";
import manifest from "../package.json" with { type: "json" };
import { input } from "./input.js";
import { screen } from "./screen.js";

// The script that the agent runs, with an event as JSON on its standard input.
const script = hookScript({
  path: "hooks/nagi-agent-state.sh",
  events: {
    sessionId: ["session_id"],
    // The first rule that fits applies.
    rules: [
      { on: ["SessionStart"], when: [{ field: "source", is: ["resume"] }], does: ["identify"] },
      // Most agents cannot resume a conversation until it has had a prompt.
      { on: ["SessionStart"], does: ["begin"] },
      { on: ["UserPromptSubmit"], does: ["identify"] },
    ],
  },
});

// Every value here is a guess. Check each against the agent.
export default defineAdapter({
  id: "acme",
  displayName: "Acme",
  packageVersion: manifest.version,
  // The hook names the conversation, and the screen tells the state. Choose "lifecycle" only
  // if the agent has an event for every way in which a turn can end.
  authority: "session",
  process: { executables: ["acme"] },
  configDir: { default: "~/.acme", overrides: { ACME_HOME: "{}" } },
  changes: [
    script,
    // For a config file with another layout, use `jsonHooks` or `tomlHooks`.
    commandHooks({ file: "settings.json", script }),
  ],
  screen,
  input,
  resumeCommand: (conversation) => ["acme", "--resume", conversation],
});
