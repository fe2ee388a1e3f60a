import { realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { IntegrationAdapter } from "@nagi/core";
import { parse } from "shell-quote";
import which from "which";
import { findEntryScript } from "../process/entry-script.js";
import { isAgentPath } from "../process/identify-agent.js";
import type { ProcessInfo } from "../process/process-info.js";

// A launcher is a program between the user's shell and the agent. It may be a sandbox, a gateway
// or `ssh`, unless it is known to be harmless.

const SHELL = /^(sh|bash|dash|ash|zsh|ksh|mksh|fish|csh|tcsh|nu|elvish|xonsh|pwsh)$/;
const HARMLESS =
  /^(env|g?time|g?timeout|nice|ionice|nohup|stdbuf|arch|script|caffeinate|systemd-inhibit|npx|pnpx|bunx|uvx|corepack|nvm-exec|volta-shim)$/;
/** These take a package's name, which does not say what program runs. */
const PACKAGE_RUNNER = /^(p?npx|p?npm|yarn|bunx?|uvx?|pipx|corepack)$/;
/** Harmless with these subcommands. With others, such as `npm run`, they run the user's scripts. */
const HARMLESS_WITH: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    npm: ["exec", "x"],
    pnpm: ["dlx", "exec"],
    yarn: ["dlx", "exec"],
    bun: ["x"],
    direnv: ["exec"],
    mise: ["exec", "x"],
    asdf: ["exec"],
    fnm: ["exec"],
    n: ["exec", "run"],
    nodenv: ["exec"],
    pyenv: ["exec"],
    proto: ["run"],
    volta: ["run"],
    uv: ["run", "tool"],
    pipx: ["run"],
  }),
);

/** A command line from its program on: past the interpreter, if that runs a script. */
export function commandOf(argv: readonly string[]): readonly string[] {
  // A process that sets its title, as npm does, has its whole line in one argument.
  const [first = ""] = argv;
  const words = argv.length === 1 && /^[^/]*\s/.test(first) ? first.split(" ") : argv;
  const { kind, scriptIndex } = findEntryScript(words) ?? {};
  const isSubcommand = kind === "runtime" && words[scriptIndex ?? 0] === "x";
  return words.slice(isSubcommand ? 0 : scriptIndex);
}

/** The file name of a command's program. It is safe to save, which the arguments are not. */
export function programName(argv: readonly string[]): string {
  const name = basename(commandOf(argv)[0] ?? "").replace(/^-/, "");
  return /^[\w.+-]{1,64}$/.test(name) ? name : "a script";
}

/** A shell that runs no script is the user's own, or runs a command that shows below it. */
export function isShell(argv: readonly string[], userShell = ""): boolean {
  const name = programName(argv);
  return SHELL.test(name) || name === basename(userShell);
}

export function isHarmless(argv: readonly string[]): boolean {
  const name = programName(argv).replace(/(-cli)?\.[cm]?js$/, "");
  const words = commandOf(argv);
  const takes = HARMLESS_WITH.get(name)?.some((subcommand) => words.includes(subcommand));
  return takes ?? (HARMLESS.test(name) || isShell(argv));
}

/** Whether a process only puts an interactive shell on another terminal, as completion tools do. */
export function relaysShell(chain: readonly ProcessInfo[], at: number): boolean {
  const [relay, ...below] = chain.slice(at);
  // `sh -c bash` may stand between the two.
  const end = below.findIndex(({ argv }) => !isShell(argv));
  const shells = below.slice(0, end === -1 ? undefined : end);
  const terminal = shells[0]?.terminal;
  const interactive = shells.some(({ argv }) => !argv.some((word) => /^-\w*c/.test(word)));
  return interactive && terminal !== undefined && terminal !== relay?.terminal;
}

/** The outermost launcher in a chain of parents and children, which has the outermost first. */
export function findLauncher(
  chain: readonly ProcessInfo[],
  agentPids: readonly number[],
  userShell: string | undefined,
): ProcessInfo | undefined {
  return chain.find(
    ({ pid, argv }, at) =>
      !agentPids.includes(pid) &&
      !isHarmless(argv) &&
      !isShell(argv, userShell) &&
      !relaysShell(chain, at),
  );
}

/** The executable that a shell would run for a word. */
export function findProgram(
  word: string,
  cwd: string,
  path: string | undefined,
): string | undefined {
  if (word === "") return undefined;
  const sought = word.includes("/") ? resolve(cwd, word) : word;
  return which.sync(sought, { path, nothrow: true }) ?? undefined;
}

/** As {@link findProgram}, with links followed. */
export function findProgramFile(
  word: string,
  cwd: string,
  path: string | undefined,
): string | undefined {
  const program = findProgram(word, cwd, path);
  return program && realpathSync(program);
}

/** What a command that Nagi started leads to. With neither, only its processes can tell. */
export interface StartedProgram {
  /** The agent's exact arguments, if only harmless programs stand before it. */
  args?: readonly string[];
  /** The command from its launcher on. A launcher that replaces itself leaves no other trace. */
  launcher?: readonly string[];
}

export function readStartedCommand(
  argv: readonly string[],
  adapter: IntegrationAdapter,
  find: (word: string) => string | undefined,
): StartedProgram {
  const isAgent = (word: string): boolean =>
    [word, find(word)].some((path) => path && isAgentPath(path, adapter.process));
  for (const [at, word] of argv.entries()) {
    // A harmless program's own arguments name no executable.
    if (!adapter.process.executables.includes(word) && !find(word)) continue;
    const command = argv.slice(at);
    const [program = "", ...args] = commandOf(command);
    if (isAgent(program)) return { args };
    if (!isHarmless(command)) return { launcher: command };
    if (PACKAGE_RUNNER.test(programName(command))) break;
    if (isShell(command)) {
      const words = shellCommands(args).find((each) => each.some(isAgent)) ?? [];
      return { launcher: readStartedCommand(words, adapter, find).launcher };
    }
  }
  return {};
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
