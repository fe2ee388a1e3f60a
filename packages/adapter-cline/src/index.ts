import { defineAdapter } from "@nagi/core";
import manifest from "../package.json";
import { input } from "./input.js";
import { screen } from "./screen.js";

/** Cline's hooks may run in a daemon that all its terminals share, so only its screen is read. */
export const cline = defineAdapter({
  id: "cline",
  displayName: "Cline",
  packageVersion: manifest.version,
  screenOnly: true,
  process: {
    executables: ["cline"],
    names: [".cline"],
    scriptPaths: ["/cline/bin/cline"],
    headless: [
      ...["--cline-hub-daemon", "--json", "--acp", "-z", "--zen", "--kanban", "--update"],
      ...["auth", "config", "plugin", "skill", "connect", "mcp", "doctor", "hook", "schedule"],
      ...["hub", "update", "version", "kanban"],
    ],
  },
  configDir: { default: "~/.cline" },
  screen,
  input,

  limits: [
    "Cline's only sign of work is a spinner beside the newest message. With that out of sight, a turn counts as over once the text has stood still for 5 seconds.",
  ],
});

export default cline;
