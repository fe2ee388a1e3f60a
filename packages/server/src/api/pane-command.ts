import { basename } from "node:path";
import type { Environment } from "@nagi/core";
import { ApiError } from "@nagi/protocol";
import type { Catalog } from "../config/catalog.js";
import type { Settings } from "../config/settings.js";
import { profileCommand } from "../conversations/profile-command.js";
import type { Profile } from "../model/launch.js";
import { findProgram } from "../support/paths.js";
import { plainText } from "../support/plain-text.js";
import type { PaneEnvironments, Variables } from "../workspaces/environment.js";
import { checkVariables } from "../workspaces/environment.js";
import type { StartOptions } from "../workspaces/panes.js";

/** What a client asks to run in a new pane. With neither `argv` nor `profile`, it is a shell. */
export interface CommandRequest {
  argv?: readonly string[];
  profile?: Profile;
  env?: Variables;
  caller_env?: Variables;
}

/** Checks a request, and gives the command and the environment that it stands for. */
export function chooseCommand(
  environments: PaneEnvironments,
  catalog: Catalog,
  request: CommandRequest,
  cwd: string,
): Pick<StartOptions, "argv" | "env" | "cover"> {
  const { profile, caller_env: caller } = request;
  checkVariables(request.env);
  checkVariables(caller);
  environments.followLogin(caller);
  // A shell builds its own environment from the user's start-up files.
  const inherited = environments.inherited((request.argv ?? profile) && caller);
  const env = { ...inherited, ...profile?.env, ...request.env };
  const cover = profile && {
    profile,
    args: argumentsFor(catalog, profile, request.argv ?? [], (word) =>
      findProgram(word, cwd, env.PATH),
    ),
    launcherOnly: false,
  };
  const argv = cover ? profileCommand(cover.profile, cover.args) : request.argv;
  if (argv) checkCommand(argv, cwd, env);
  return { argv, env, cover };
}

/** A profile's command stands for the agent's executable, which the client may name or leave out. */
function argumentsFor(
  catalog: Catalog,
  { name, agent }: Profile,
  argv: readonly string[],
  find: (word: string) => string | undefined,
): readonly string[] {
  const [first = "", ...rest] = argv;
  const { executables } = catalog.find(agent)?.adapter.process ?? { executables: [agent] };
  if (executables.includes(first)) return rest;
  const isProgram =
    find(first) ??
    catalog.adapters.some(({ process }) => process.executables.includes(basename(first)));
  if (!isProgram) return argv;
  throw new ApiError(
    "pane_start_failed",
    `the profile ${name} runs ${executables[0]}, not "${plainText(first)}". If that is an argument, put ${executables[0]} before it`,
  );
}

function checkCommand(argv: readonly string[], cwd: string, { PATH }: Environment): void {
  const [program = ""] = argv;
  if (argv.some((arg) => arg.includes("\0"))) {
    throw new ApiError("pane_start_failed", "an argument cannot hold NUL");
  }
  if (!findProgram(program, cwd, PATH)) {
    throw new ApiError(
      "pane_start_failed",
      `cannot run "${plainText(program, 1000)}": it is not an executable file, nor on PATH`,
    );
  }
}

/** The profile that a request names, as `config.toml` has it now. */
export async function findProfile(settings: Settings, name?: string): Promise<Profile | undefined> {
  return name === undefined ? undefined : (await settings.readProfiles()).pick(name);
}
