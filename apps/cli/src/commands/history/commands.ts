import type { Command } from "commander";
import { examples } from "../../output/help.js";
import { printingCommand } from "../options.js";
import type { ResumeOptions } from "./resume.js";

export function addHistoryCommands(program: Command): void {
  const history = printingCommand(program, "history", "list past conversations, newest first")
    .argument("[words...]", "each must be in the topic, name, directory or branch")
    .option("--agent <id>", "only this agent's")
    .addHelpText(
      "after",
      examples({
        "nagi history": "",
        "nagi history login shop": "",
        "nagi history forget --all": "",
      }),
    )
    .action(async (words: string[], { agent }: { agent?: string }, command: Command) =>
      (await import("./list.js")).list(command, { words, agent }),
    );

  printingCommand(history, "forget", "take a conversation out of the history")
    .argument("[conversation]", "its id, or the start of that")
    .option("--all", "every conversation")
    .action(
      async (id: string | undefined, { all = false }: { all?: boolean }, command: Command) => {
        if ((id === undefined) !== all) command.error("error: give either an id or --all");
        await (await import("./forget.js")).forget(command, id);
      },
    );

  printingCommand(program, "resume", "reopen a conversation from the history, and go there")
    .argument(
      "[conversation]",
      "its id, the start of that, or its name; default: choose from a list",
    )
    .option("--anyway", "resume one that is held, without the flags that widen its rights")
    .addHelpText(
      "after",
      examples({ "nagi resume": "", "nagi resume 0b9c5c1e": "", "nagi resume reviewer": "" }),
    )
    .action(async (target: string | undefined, options: ResumeOptions, command: Command) =>
      (await import("./resume.js")).resume(command, target, options),
    );
}
