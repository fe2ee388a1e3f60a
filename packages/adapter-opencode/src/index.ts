import { defineAdapter, ownedFile } from "@nagi/core";
import manifest from "../package.json";
import { headless, limits, pluginsAllowed, probe, restoreFacts } from "./family.js";
import { input } from "./input.js";
import source from "./plugin.ts?bundle";
import { screen } from "./screen.js";

/** OpenCode reports its state and conversation from a plugin. */
export const opencode = defineAdapter({
  id: "opencode",
  displayName: "OpenCode",
  aliases: ["open-code"],
  packageVersion: manifest.version,
  authority: "lifecycle",
  process: {
    executables: ["opencode"],
    headless,
    // The npm package gives the binary this name on every system.
    names: ["opencode.exe"],
    childMarkers: ["OPENCODE", "OPENCODE_PID"],
    switchSources: ["new", "resume"],
  },
  configDir: { default: "~/.config/opencode", overrides: { XDG_CONFIG_HOME: "{}/opencode" } },
  changes: [
    ownedFile({ path: "plugins/nagi-agent-state.js", label: "plugin", comment: "//", source }),
  ],
  afterInstall: "Restart OpenCode where it is already open, so that the plugin loads.",
  screen,
  input,

  resumeCommand: (conversation) => ["opencode", "--session", conversation],
  restore: restoreFacts("OPENCODE"),

  checks: [pluginsAllowed("OPENCODE_PURE")],
  limits,
  probe,
});

export default opencode;
