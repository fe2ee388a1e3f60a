import { Command } from "commander";
import { version } from "../package.json";
import { addIntegrationCommands } from "./commands/integration/commands.js";
import { examples } from "./output/help.js";

/** Only definitions are loaded here. Each action imports what it needs, which keeps start-up short. */
export function createProgram(): Command {
  const program = new Command("nagi")
    .description(
      "See which coding agent needs you, and get every conversation back after a restart",
    )
    .version(version)
    .exitOverride()
    .showHelpAfterError("(add --help for usage)")
    .addHelpText(
      "after",
      examples({
        "nagi integration install --recommended": "hook into the agents on PATH",
        "nagi integration status": "see what is installed",
      }),
    );
  addIntegrationCommands(program);
  return program;
}
