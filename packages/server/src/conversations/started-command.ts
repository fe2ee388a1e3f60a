import type { Environment, IntegrationAdapter } from "@nagi/core";
import { parse } from "shell-quote";
import type { StartedCommand } from "../model/launch.js";
import { isAgentPath } from "../process/identify-agent.js";
import { findProgram, findProgramFile } from "../support/paths.js";
import { commandOf, isHarmless, isShell, programName } from "./launchers.js";

/** These take a package's name, which does not say what program runs. */
const PACKAGE_RUNNER = /^(p?npx|p?npm|yarn|bunx?|uvx?|pipx|corepack)$/;

export function readStartedCommand(
  argv: readonly string[],
  adapters: readonly IntegrationAdapter[],
  { cwd, env }: { cwd: string; env: Environment },
): StartedCommand {
  const agentNamed = (word: string): IntegrationAdapter | undefined => {
    const paths = [word, findProgramFile(word, cwd, env.PATH) ?? word];
    return adapters.find(({ process }) => paths.some((path) => isAgentPath(path, process)));
  };
  for (const [at, word] of argv.entries()) {
    // A harmless program's own arguments name no executable.
    const isBareName = adapters.some(({ process }) => process.executables.includes(word));
    if (!isBareName && !findProgram(word, cwd, env.PATH)) continue;
    const command = argv.slice(at);
    const [program = "", ...args] = commandOf(command);
    const id = agentNamed(program)?.id;
    // Behind `env` or a version manager, the name may have been looked up on another PATH.
    const known =
      at === 0 || program.includes("/") ? findProgram(program, cwd, env.PATH) : undefined;
    if (id !== undefined) return { agent: { id, program: known, args }, env };
    if (!isHarmless(command)) return { launcher: command, env };
    if (PACKAGE_RUNNER.test(programName(command))) break;
    if (isShell(command)) {
      const words = shellCommands(args).find((each) => each.some(agentNamed)) ?? [];
      return { launcher: readStartedCommand(words, adapters, { cwd, env }).launcher, env };
    }
  }
  return { env };
}

/** The words of each command in the text of a `sh -c`. */
function shellCommands(args: readonly string[]): string[][] {
  const commands: string[][] = [[]];
  try {
    for (const entry of parse(args.find((arg) => !arg.startsWith("-")) ?? "")) {
      if (typeof entry === "string") commands.at(-1)?.push(entry);
      else commands.push([]);
    }
  } catch {
    // The parser refuses some text that a shell takes. The processes are then all there is.
  }
  return commands;
}
