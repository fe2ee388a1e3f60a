import type { Environment } from "@nagi/core";
import type { Launch } from "../model/launch.js";
import type { Log } from "../support/log.js";
import { canEnter, usableDirectory } from "../support/paths.js";
import { messageOf } from "../support/server-error.js";
import { withoutOuterTerminal } from "../terminals/launcher.js";
import { askDirenv, askShell } from "./shell-environment.js";

export interface ShellEnvironment {
  env: Environment;
  /** Sentences on what could not be asked. */
  notes: string[];
}

export type ResumeEnvironments = (launch: Launch) => Promise<ShellEnvironment>;

/**
 * What the user's shell would give the agents of one restore. Each question is asked once.
 * @param inherited What the server passes on to a pane.
 */
export function resumeEnvironments(inherited: Environment, log: Log): ResumeEnvironments {
  let fromShell: Promise<ShellEnvironment> | undefined;
  const byDirectory = new Map<string, Promise<ShellEnvironment>>();
  log.withdraw("resume:");

  function lacking(
    { env, notes }: ShellEnvironment,
    source: string,
    cause: unknown,
  ): ShellEnvironment {
    const note = `Resumed agents may lack variables from ${source}: ${messageOf(cause)}.`;
    log.warn(`resume:${source}`, note);
    return { env, notes: [...notes, note] };
  }

  function readStartUpFiles(): Promise<ShellEnvironment> {
    // Start-up files look for NAGI_ENV before they start a terminal multiplexer.
    const env = { ...withoutOuterTerminal(inherited), NAGI_ENV: "1" };
    const source = "your shell's start-up files";
    let soFar: ShellEnvironment = { env, notes: [] };
    return askShell(env, usableDirectory(env), () => {
      soFar = lacking(soFar, source, "a command in them took too long, and was ended");
    }).then(
      (found) => ({ ...soFar, env: found }),
      (error: unknown) => lacking(soFar, source, error),
    );
  }

  return async ({ direnv }) => {
    fromShell ??= readStartUpFiles();
    const shell = await fromShell;
    // The server may have been started in another project. Leaving for the root unloads that one.
    if (direnv === undefined || (direnv === null && !shell.env.DIRENV_DIR)) return shell;
    const directory = direnv !== null && canEnter(direnv) ? direnv : "/";
    const answer =
      byDirectory.get(directory) ??
      askDirenv(shell.env, directory).then(
        (env) => ({ ...shell, env }),
        (error: unknown) => lacking(shell, `the .envrc of ${directory}`, error),
      );
    byDirectory.set(directory, answer);
    return answer;
  };
}
