import { MAX_TIMEOUT_MS } from "@nagi/protocol/client";
import type { Command } from "commander";
import { examples } from "../../output/help.js";
import { countOption, serverCommand } from "../options.js";
import type { AnswerOptions, AskOptions } from "./ask.js";
import type { ReadOptions } from "./read.js";

const EXIT_CODES = `
Exit status:
  0 answered   1 timed out or refused   3 needs a person   4 failed or interrupted   5 gone`;

/** Adds the commands that talk with an agent. @param target The help for that argument. */
export function addAskingCommands(agent: Command, target: string): void {
  const talking = (name: string, description: string): Command =>
    serverCommand(agent, name, description)
      .argument("<target>", target)
      .option("--json", "print the response as JSON");
  const waiting = (name: string, description: string): Command =>
    talking(name, description)
      .addOption(countOption("--timeout <ms>", "give up after this long", MAX_TIMEOUT_MS))
      .addHelpText("after", EXIT_CODES);

  waiting("ask", "send a prompt, wait for its turn, and print the answer")
    .argument("<text>", "the prompt, or - to read it from standard input")
    .option("--no-wait", "return once the turn has begun")
    .addHelpText(
      "after",
      examples({
        'nagi agent ask docs "Summarise the README"': "",
        "git diff | nagi agent ask review -": "",
      }),
    )
    .action(async (name: string, text: string, options: AskOptions, command: Command) =>
      (await import("./ask.js")).ask(command, name, text, options),
    );

  talking("read", "print an agent's last answer, whole")
    .addOption(countOption("--turns <n>", "print this many turns, each with its prompt"))
    .action(async (name: string, options: ReadOptions, command: Command) =>
      (await import("./read.js")).read(command, name, options),
    );

  waiting("answer", "pick an option of the question that an agent asks, or decline it")
    .argument("[key]", "the option's key, as `agent get` shows it")
    .option("--deny", "decline")
    .option("--question <id>", "refuse unless this is still the question")
    .option("--wait", "go on as `ask` does")
    .addHelpText(
      "after",
      examples({ "nagi agent answer docs 1 --wait": "", "nagi agent answer docs --deny": "" }),
    )
    .action(
      async (name: string, key: string | undefined, options: AnswerOptions, command: Command) =>
        (await import("./ask.js")).answer(command, name, key, options),
    );
}
