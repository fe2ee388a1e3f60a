import { ApiError } from "@nagi/protocol/client";
import type { Command } from "commander";
import { CliError } from "../output/failure.js";
import { nagiFor } from "../output/help.js";
import { callerEnvironment, profileOption } from "./options.js";
import { clientFor, pathsFor, startServerFor } from "./request.js";

export interface CommandOptions {
  env?: Record<string, string>;
  profile?: string;
}

interface CommandParams extends CommandOptions {
  argv?: string[];
  caller_env: Record<string, string>;
}

/** Adds the arguments of a subcommand that runs a program in a new pane. */
export function withCommand(command: Command): Command {
  return command
    .argument("[command...]", "the program and its arguments; no shell reads them")
    .addOption(profileOption("use a profile of config.toml; the program may then be left out"));
}

/** The part of a request that says what to run. */
export async function commandParams(
  command: Command,
  argv: string[],
  { env, profile }: CommandOptions,
): Promise<CommandParams> {
  if (profile !== undefined) await requireProfiles(command);
  else if (argv.length === 0) command.error("error: missing required argument 'command'");
  return {
    argv: argv.length > 0 ? argv : undefined,
    profile,
    env,
    caller_env: callerEnvironment(),
  };
}

/** A server from before profiles would ignore the name, and start the agent outside its sandbox. */
async function requireProfiles(command: Command): Promise<void> {
  await startServerFor(command);
  const refusal = await clientFor(command)
    .request("profile.list", {})
    .catch((error: unknown) => error);
  if (refusal instanceof ApiError && refusal.code === "invalid_request") {
    const restart = `${nagiFor(pathsFor(command).session)} server restart`;
    throw new CliError(`The running server is too old to know profiles. Run: ${restart}`);
  }
}
