import { defineAdapter } from "@nagi/core";
import manifest from "../package.json";
import { input } from "./input.js";
import { screen } from "./screen.js";

/** Continue loads hooks but never runs them, so Nagi only reads its screen. */
export const continueCli = defineAdapter({
  id: "continue",
  displayName: "Continue CLI",
  aliases: ["cn", "continue-cli"],
  packageVersion: manifest.version,
  screenOnly: true,
  process: {
    executables: ["cn"],
    scriptPaths: ["@continuedev/cli/"],
    headless: ["-p", "--print", "serve", "checks", "review"],
  },
  configDir: { default: "~/.continue", overrides: { CONTINUE_GLOBAL_DIR: "{}" } },
  screen,
  input,
  limits: ["Continue CLI cannot resume a conversation by its id."],
});

export default continueCli;
