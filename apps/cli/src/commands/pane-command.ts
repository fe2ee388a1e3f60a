import { ApiError } from "@nagi/protocol/client";
import type { Command } from "commander";
import { CliError, complain } from "../output/failure.js";
import { nagiFor } from "../output/help.js";
import { profileOption } from "./options.js";
import { callerEnvironment } from "./origin.js";
import { clientFor, pathsFor } from "./request.js";

export interface CommandOptions {
  env?: Record<string, string>;
  profile?: string;
}

export interface PlaceOptions {
  cwd?: string;
  worktree?: string;
}

interface CommandParams extends CommandOptions {
  argv?: string[];
  caller_env: Record<string, string>;
}

/** Adds the arguments of a subcommand that runs a program in a new pane. */
export function withCommand(command: Command): Command {
  return command
    .argument("[command...]", "the program and its arguments; no shell reads them")
    .addOption(profileOption("use a profile of config.toml; the program may then be left out"))
    .option(
      "--worktree <branch>",
      "run it in this branch's git worktree, which is made if need be",
    );
}

/** Calls `start` with the pane's directory: the one that was asked for, or its match in a worktree. */
export async function inDirectory<Started>(
  command: Command,
  { cwd = process.cwd(), worktree: branch }: PlaceOptions,
  start: (cwd: string) => Promise<Started>,
): Promise<Started> {
  if (branch === undefined) return start(cwd);
  const { startInWorktree } = await import("./worktree.js");
  return startInWorktree({ paths: pathsFor(command), cwd, branch }, start);
}

/** Warns if the agent in a new pane shares its checkout with another, and returns whether it did. */
export async function warnIfShared(
  command: Command,
  paneId: string,
  [program]: string[],
): Promise<boolean> {
  const { sharedCheckoutWarning } = await import("../worktrees/shared-checkout.js");
  const warning = await sharedCheckoutWarning(pathsFor(command), paneId, program);
  if (warning) complain(`Warning: ${warning} Give each its own with --worktree BRANCH.`);
  return warning !== undefined;
}

/** The part of a request that says what to run. */
export async function commandParams(
  command: Command,
  argv: string[],
  { env, profile }: CommandOptions,
): Promise<CommandParams> {
  if (profile === undefined && argv.length === 0) {
    command.error("error: missing required argument 'command'");
  }
  const caller_env = callerEnvironment();
  if (!(await isServerOld(command))) {
    return { argv: argv.length > 0 ? argv : undefined, profile, env, caller_env };
  }
  const restart = `${nagiFor(pathsFor(command).session)} server restart`;
  // It would ignore the name, and start the agent outside its sandbox.
  if (profile !== undefined) {
    throw new CliError(`The running server is too old to know profiles. Run: ${restart}`);
  }
  complain(
    `warning: The running server is too old to take your environment, and uses its own. Run: ${restart}`,
  );
  return { argv, env: { PATH: caller_env.PATH ?? "", ...env }, caller_env };
}

/** Whether a server from before profiles is still running. */
async function isServerOld(command: Command): Promise<boolean> {
  const asked = clientFor(command).request("profile.list", {});
  const refusal = await asked.catch((error: unknown) => error);
  return refusal instanceof ApiError && refusal.code === "invalid_request";
}
