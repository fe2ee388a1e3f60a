import { defineAdapter, hookScript, jsonHooks, providerVariables } from "@nagi/core";
import manifest from "../package.json";
import { events } from "./events.js";
import { input } from "./input.js";

const script = hookScript({ path: "hooks/nagi-agent-state.sh", events });

/** MastraCode reports its state and thread through hooks. It has no screen rules. */
export const mastracode = defineAdapter({
  id: "mastracode",
  displayName: "MastraCode",
  aliases: ["mastra", "mastra-code"],
  packageVersion: manifest.version,
  authority: "lifecycle",
  process: {
    executables: ["mastracode"],
    headless: ["-p", "--prompt", "--acp"],
    scriptPaths: ["/mastracode/dist/"],
    noVersionFlag: true,
  },
  configDir: { default: "~/.mastracode", create: true },
  changes: [
    script,
    jsonHooks({
      file: "hooks.json",
      label: "hooks",
      script,
      at: [],
      events: script.eventNames,
      // In milliseconds, unlike the other agents.
      entry: (command) => ({ type: "command", command, timeout: 10_000 }),
      accepts: { comments: false, trailingCommas: false, bom: false },
    }),
  ],
  afterInstall: "Restart MastraCode, or run /hooks reload in it.",
  input,

  resumeCommand: (conversation) => ["mastracode", "--thread", conversation],
  restore: {
    // Its other flags are for headless runs.
    flags: [{ effect: "conversation", takes: "name", names: ["--thread"] }],
    neverAsks: true,
    ...providerVariables,
  },

  limits: [
    "MastraCode's UI ignores --thread and opens the directory's newest free thread, so two panes in one directory may swap conversations on restore.",
  ],
});

export default mastracode;
