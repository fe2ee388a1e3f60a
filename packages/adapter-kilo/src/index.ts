import {
  headless,
  limits,
  pluginsAllowed,
  probe,
  restoreFacts,
} from "@nagi/adapter-opencode/family";
import { defineAdapter, ownedFile } from "@nagi/core";
import manifest from "../package.json";
import source from "./plugin.ts?bundle";
import { input, screen } from "./screen.js";

/** Kilo Code CLI reports its state and conversation from a plugin. */
export const kilo = defineAdapter({
  id: "kilo",
  displayName: "Kilo Code CLI",
  aliases: ["kilocode", "kilo-code"],
  packageVersion: manifest.version,
  authority: "lifecycle",
  process: {
    executables: ["kilo", "kilocode"],
    headless: [...headless, "daemon", "remote"],
    // The launcher may start a cached copy of the binary.
    names: [".kilo"],
    // A daemon would run the plugin with the variables of the pane that started it.
    paneEnv: { KILO_NO_DAEMON: "1" },
    childMarkers: ["KILO", "KILO_PID"],
  },
  configDir: { default: "~/.config/kilo", overrides: { XDG_CONFIG_HOME: "{}/kilo" } },
  changes: [
    ownedFile({ path: "plugin/nagi-agent-state.js", label: "plugin", comment: "//", source }),
  ],
  afterInstall: "Restart Kilo Code CLI where it is already open, so that the plugin loads.",
  screen,
  input,

  resumeCommand: (conversation) => ["kilo", "--session", conversation],
  restore: restoreFacts("KILO", [
    { effect: "conversation", names: ["--cloud-fork"] },
    { effect: "conversation", takes: "name", names: ["--worktree"] },
  ]),

  checks: [pluginsAllowed("KILO_PURE")],
  limits,
  probe,
});

export default kilo;
