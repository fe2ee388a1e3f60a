import { Command } from "commander";
import { version } from "../package.json";
import { addAdapterCommands } from "./commands/adapter/commands.js";
import { addAgentCommands } from "./commands/agent/commands.js";
import { addCompletionCommand } from "./commands/completion/commands.js";
import { addHistoryCommands } from "./commands/history/commands.js";
import { addHostCommands } from "./commands/host/commands.js";
import { addIntegrationCommands } from "./commands/integration/commands.js";
import { sessionOption } from "./commands/options.js";
import { addPaneCommands } from "./commands/pane/commands.js";
import { addServerCommands } from "./commands/server/commands.js";
import { addSkillCommand } from "./commands/skill/commands.js";
import { addStatuslineCommand } from "./commands/statusline.js";
import { addHomeAction, addUiCommands } from "./commands/ui/commands.js";
import { addUninstallCommand } from "./commands/uninstall/commands.js";
import { addWaitCommands } from "./commands/wait.js";
import { addWorkspaceCommands } from "./commands/workspace.js";
import { examples } from "./output/help.js";

/** What defines each top-level command, in the order of the help. */
const COMMANDS = new Map<string | undefined, (program: Command) => void>([
  ...["run", "attach", "dashboard", "settings"].map((name) => [name, addUiCommands] as const),
  ["statusline", addStatuslineCommand],
  ["history", addHistoryCommands],
  ["resume", addHistoryCommands],
  ["integration", addIntegrationCommands],
  ["agent", addAgentCommands],
  ["pane", addPaneCommands],
  ["workspace", addWorkspaceCommands],
  ["wait", addWaitCommands],
  ["host", addHostCommands],
  ["server", addServerCommands],
  ["adapter", addAdapterCommands],
  ["skill", addSkillCommand],
  ["completion", (program) => addCompletionCommand(program, createProgram)],
  ["uninstall", addUninstallCommand],
]);

/**
 * To keep start-up short, each action imports what it needs, and when `firstWord` names a command,
 * only that one is defined.
 */
export function createProgram(firstWord?: string): Command {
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
        nagi: "open Nagi, and stay there",
        "nagi integration install --recommended": "hook into the agents on PATH",
        "nagi integration status": "see what is installed",
        "nagi agent start docs -- AGENT": "run an agent in a pane",
        "nagi agent list": "see who is idle, working or blocked",
      }),
    );
  const named = COMMANDS.get(firstWord);
  for (const add of named ? [named] : new Set(COMMANDS.values())) add(program);
  if (!named) addHomeAction(program);
  return program;
}
