import { Command } from "commander";
import { version } from "../package.json";
import { addAgentCommands } from "./commands/agent/commands.js";
import { addCompletionCommand } from "./commands/completion/commands.js";
import { addIntegrationCommands } from "./commands/integration/commands.js";
import { sessionOption } from "./commands/options.js";
import { addPaneCommands } from "./commands/pane/commands.js";
import { addServerCommands } from "./commands/server/commands.js";
import { addWaitCommands } from "./commands/wait.js";
import { addWorkspaceCommands } from "./commands/workspace.js";
import { examples } from "./output/help.js";

/** Only definitions are loaded here. Each action imports what it needs, which keeps start-up short. */
export function createProgram(): Command {
  const program = new Command("nagi")
    .description(
      "See which coding agent needs you, and get every conversation back after a restart",
    )
    .version(version)
    .addOption(sessionOption())
    // Options after a subcommand are its own, so `pane run w1:p1 node --version` types them.
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError("(add --help for usage)")
    .addHelpText(
      "after",
      examples({
        "nagi integration install --recommended": "hook into the agents on PATH",
        "nagi integration status": "see what is installed",
        "nagi agent start docs -- AGENT": "run an agent in a pane",
        "nagi agent list": "see who is idle, working or blocked",
      }),
    );
  addIntegrationCommands(program);
  addAgentCommands(program);
  addPaneCommands(program);
  addWorkspaceCommands(program);
  addWaitCommands(program);
  addServerCommands(program);
  addCompletionCommand(program);
  return program;
}
