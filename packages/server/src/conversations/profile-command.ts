import { basename } from "node:path";
import type { Environment, IntegrationAdapter } from "@nagi/core";
import { parse, quote } from "shell-quote";
import type { Cover, Profile } from "../model/launch.js";
import { isAgentPath } from "../process/identify-agent.js";
import { readCommandLine } from "./command-line.js";
import { commandOf } from "./launchers.js";

/** `ssh` joins its arguments into a line for the shell on the other side. */
function goesThroughShell({ command }: Profile): boolean {
  return command.some((word) => basename(word) === "ssh");
}

/** A profile's command in two parts: up to the agent's executable, and the flags after it. */
export function partsOf(
  { command }: Profile,
  adapter: IntegrationAdapter,
): { launcher: readonly string[]; flags: readonly string[] } {
  const at = command.findLastIndex((word) => adapter.process.executables.includes(basename(word)));
  const end = at === -1 ? command.length : at + 1;
  return { launcher: command.slice(0, end), flags: command.slice(end) };
}

/** The command that runs a profile's agent with these arguments. */
export function profileCommand(profile: Profile, args: readonly string[]): string[] {
  const added = goesThroughShell(profile) ? args.map((arg) => quote([arg])) : args;
  return [...profile.command, ...added];
}

/** An agent that the user typed, as its processes show it. */
export interface TypedCommand {
  /** The command line of its outermost launcher, or else its own. */
  argv: readonly string[];
  /** The agent's own arguments, if they can be seen. */
  args: readonly string[] | undefined;
  split: boolean;
  /** The environment that the command was started with. */
  env: Environment;
  /** The file that a word of the command stands for, with links followed. */
  find(word: string): string | undefined;
}

/**
 * The one profile whose launcher and account are those of a command that the user typed.
 * @param usual The variables that a pane has when nobody chose an account.
 */
export function findCover(
  typed: TypedCommand,
  profiles: readonly Profile[],
  adapter: IntegrationAdapter,
  usual: Environment,
): Cover | undefined {
  const fitting = profiles.filter(
    (profile) => profile.agent === adapter.id && sameAccount(profile, typed.env, adapter, usual),
  );
  for (const launcherOnly of [false, true]) {
    const covers = fitting.flatMap((profile) => {
      const words = launcherOnly ? partsOf(profile, adapter).launcher : profile.command;
      const args = addedArguments(typed, words, adapter);
      // Words that go on with a list in the profile's flags would be read as a prompt, and lost.
      const runsOn = !launcherOnly && /^[^-]/.test(args?.[0] ?? "") && endsInList(profile, adapter);
      if (!args || runsOn) return [];
      const unquoted = goesThroughShell(profile) ? remoteWords(args) : args;
      return unquoted ? [{ profile, args: unquoted, launcherOnly }] : [];
    });
    if (covers.length > 0) return covers.length === 1 ? covers[0] : undefined;
  }
  return undefined;
}

function endsInList(profile: Profile, adapter: IntegrationAdapter): boolean {
  const line = { args: partsOf(profile, adapter).flags, split: false, directory: "/" };
  const takes = readCommandLine(line, adapter.restore).at(-1)?.facts?.takes;
  return takes === "names" || takes === "paths";
}

function sameAccount(
  profile: Profile,
  env: Environment,
  { restore }: IntegrationAdapter,
  usual: Environment,
): boolean {
  const { keepEnv, endpointEnv = [], credentialEnv = [] } = restore;
  const trimmed = (value = ""): string => value.replace(/\/+$/, "");
  return [...keepEnv, ...endpointEnv, ...credentialEnv].every((name) =>
    name in profile.env
      ? trimmed(env[name]) === trimmed(profile.env[name])
      : !keepEnv.includes(name) || env[name] === undefined || env[name] === usual[name],
  );
}

/** What follows `words` in a typed command, if it begins with them and the rest is the agent's. */
function addedArguments(
  typed: TypedCommand,
  words: readonly string[],
  adapter: IntegrationAdapter,
): readonly string[] | undefined {
  const [program = "", ...own] = commandOf(words);
  const expected = typed.split ? own.flatMap((word) => word.split(" ")) : own;
  const [typedProgram = "", ...rest] = commandOf(typed.argv);
  const [file, typedFile] = [typed.find(program), typed.find(typedProgram)];
  const sameProgram =
    file && typedFile ? file === typedFile : basename(typedProgram) === basename(program);
  if (!sameProgram || expected.some((word, at) => word !== rest[at])) return undefined;

  // Words that the launcher kept for itself would be lost, and may be what confines the agent.
  const added = rest.slice(expected.length);
  const passedOn = typed.args
    ? `\0${typed.args.join("\0")}\0`.includes(`\0${added.join("\0")}\0`)
    : words.some((word) => isAgentPath(word, adapter.process));
  return added.length === 0 || passedOn ? added : undefined;
}

/** The arguments that a remote shell makes of these words, unless it would do more than split them. */
function remoteWords(args: readonly string[]): string[] | undefined {
  const line = args.join(" ");
  if (/[$`]/.test(line)) return undefined;
  const entries = parse(line);
  return entries.every((entry) => typeof entry === "string") ? entries : undefined;
}
