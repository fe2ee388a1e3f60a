import type { Environment } from "@nagi/core";
import type { Launch } from "../model/launch.js";
import { canEnter, usableDirectory } from "../support/directories.js";
import type { Log } from "../support/log.js";
import { messageOf } from "../support/server-error.js";
import { withoutOuterTerminal } from "../terminals/launcher.js";
import { askDirenv, askShell } from "./shell-environment.js";

export interface ShellEnvironment {
  env: Environment;
  /** Sentences on what could not be asked. */
  notes: string[];
}

/** What the user's shell would give the agents of one restore. Each question is asked once. */
export class ResumeEnvironments {
  #shell: Promise<ShellEnvironment> | undefined;
  readonly #byDirectory = new Map<string, Promise<ShellEnvironment>>();

  /** @param inherited What the server passes on to a pane. */
  constructor(
    private readonly inherited: Environment,
    private readonly log: Log,
  ) {
    log.withdraw("resume:");
  }

  async of({ direnv }: Launch): Promise<ShellEnvironment> {
    this.#shell ??= this.#askShell();
    const shell = await this.#shell;
    // The server may have been started in another project. Leaving for the root unloads that one.
    if (direnv === undefined || (direnv === null && !shell.env.DIRENV_DIR)) return shell;
    const directory = direnv !== null && canEnter(direnv) ? direnv : "/";
    const answer =
      this.#byDirectory.get(directory) ??
      this.#orElse(askDirenv(shell.env, directory), shell, `the .envrc of ${directory}`);
    this.#byDirectory.set(directory, answer);
    return answer;
  }

  #askShell(): Promise<ShellEnvironment> {
    const inherited = Object.entries(this.inherited);
    const set = inherited.filter((entry): entry is [string, string] => entry[1] !== undefined);
    // Start-up files look for NAGI_ENV before they start a terminal multiplexer.
    const env = { ...withoutOuterTerminal(Object.fromEntries(set)), NAGI_ENV: "1" };
    const source = "your shell's start-up files";
    const notes: string[] = [];
    const asked = askShell(env, usableDirectory(env), () => {
      notes.push(this.#warn(source, "a command in them took too long, and was ended"));
    });
    return this.#orElse(asked, { env, notes }, source);
  }

  async #orElse(
    asked: Promise<Environment>,
    before: ShellEnvironment,
    source: string,
  ): Promise<ShellEnvironment> {
    try {
      return { env: await asked, notes: before.notes };
    } catch (error) {
      return { env: before.env, notes: [...before.notes, this.#warn(source, messageOf(error))] };
    }
  }

  #warn(source: string, cause: string): string {
    const note = `Resumed agents may lack variables from ${source}: ${cause}.`;
    this.log.warn(`resume:${source}`, note);
    return note;
  }
}
