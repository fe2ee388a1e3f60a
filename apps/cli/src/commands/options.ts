import { resolve } from "node:path";
import { MAX_SEQ } from "@nagi/protocol/client";
import { type Command, Option } from "commander";
import { CliError, UsageError } from "../output/failure.js";

// A bad value exits 1 and not 2, so these do not throw commander's own error.

export function sessionOption(): Option {
  return new Option("--session <name>", "use a separate, named server");
}

/** Adds a subcommand that talks to the server. */
export function serverCommand(parent: Command, name: string, description: string): Command {
  return parent.command(name).description(description).addOption(sessionOption());
}

/** Adds a subcommand that prints the server's answer. */
export function printingCommand(parent: Command, name: string, description: string): Command {
  return serverCommand(parent, name, description).option("--json", "print JSON on a terminal too");
}

export interface LaunchOptions {
  cwd?: string;
  env?: Record<string, string>;
  focus?: boolean;
}

export function cwdOption(defaultDirectory: string): Option {
  const description = `directory to start in (default: ${defaultDirectory})`;
  // A shell leaves the tilde of `--cwd=~/src` as it is, and the server expands it.
  return new Option("--cwd <dir>", description).argParser((path) =>
    /^~(\/|$)/.test(path) ? path : resolve(path),
  );
}

export function envOption(): Option {
  return pairsOption("--env <KEY=VALUE>", "set a variable in the pane; repeatable");
}

export function profileOption(description: string): Option {
  return new Option("--profile <profile>", description);
}

/** Adds the options of every command that creates a pane. */
export function withLaunchOptions(command: Command, defaultDirectory: string): Command {
  return command
    .addOption(cwdOption(defaultDirectory))
    .addOption(envOption())
    .option("--focus", "focus the new pane")
    .option("--no-focus", "leave the focus where it is (default)");
}

export function choiceOption(
  flags: string,
  description: string,
  choices: readonly string[],
): Option {
  const option = new Option(flags, description).choices(choices);
  return option.argParser((value) => checkChoice(option, value));
}

/** As `choiceOption`, giving a list. */
export function choicesOption(
  flags: string,
  description: string,
  choices: readonly string[],
): Option {
  const option = new Option(flags, description).choices(choices);
  return option.argParser((value, earlier: string[] = []) => [
    ...earlier,
    checkChoice(option, value),
  ]);
}

/** A repeatable option, giving a list. */
export function listOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((value, earlier: string[] = []) => [
    ...earlier,
    value,
  ]);
}

/** A repeatable `KEY=VALUE` option, giving an object. */
export function pairsOption(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.argParser((pair, earlier: Record<string, string> = {}) => {
    const equals = pair.indexOf("=");
    if (equals < 1) {
      throw new UsageError(`${option.long} needs the form ${flags.replace(/.*<|>/g, "")}.`);
    }
    return { ...earlier, [pair.slice(0, equals)]: pair.slice(equals + 1) };
  });
}

export function countOption(
  flags: string,
  description: string,
  max: number = Number.MAX_SAFE_INTEGER,
): Option {
  const option = new Option(flags, description);
  return option.argParser((value) => Number(wholeNumber(option, value, BigInt(max))));
}

export function seqOption(): Option {
  const option = new Option("--seq <n>", "a number that rises with each report of this source");
  return option.argParser((value) => wholeNumber(option, value, MAX_SEQ));
}

export function fractionOption(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.argParser((value) => {
    const fraction = Number(value);
    if (fraction > 0 && fraction < 1) return fraction;
    throw badValue(option, value, "a number between 0 and 1");
  });
}

function checkChoice(option: Option, value: string): string {
  const choices = option.argChoices ?? [];
  // The socket API spells these with underscores.
  const choice = value.replaceAll("_", "-");
  if (choices.includes(choice)) return choice;
  throw badValue(option, value, `one of: ${choices.join(", ")}`);
}

function wholeNumber(option: Option, value: string, max: bigint): bigint {
  if (!/^\d+$/.test(value)) throw badValue(option, value, "a whole number");
  if (BigInt(value) > max) throw badValue(option, value, `at most ${max}`);
  return BigInt(value);
}

function badValue(option: Option, value: string, expected: string): CliError {
  return new CliError(`${option.long} cannot be ${JSON.stringify(value)}. Use ${expected}.`);
}
