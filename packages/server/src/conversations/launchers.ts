import { basename } from "node:path";
import { findEntryScript } from "../process/entry-script.js";
import type { ProcessInfo } from "../process/process-table.js";

// A launcher is a program between the user's shell and the agent. It may be a sandbox, a gateway
// or `ssh`, unless it is known to be harmless.

/** Stands for a program whose name might be something else, and so is not saved. */
export const UNNAMED_PROGRAM = "a script";
/** Stands for whatever confines an agent, where no launcher is in sight. */
export const UNNAMED_SANDBOX = "a sandbox";

/** These confine what they run, also when that is a shell on a terminal of its own. */
const SANDBOX =
  /^(sudo|su|doas|run0|bwrap|firejail|sandbox-exec|unshare|nsenter|proot|chroot|systemd-run|docker|podman)$/;
const SHELL = /^(sh|bash|dash|ash|zsh|ksh|mksh|fish|csh|tcsh|nu|elvish|xonsh|pwsh)$/;
const HARMLESS =
  /^(env|g?time|g?timeout|nice|ionice|nohup|stdbuf|arch|script|caffeinate|systemd-inhibit|npx|pnpx|bunx|uvx|corepack|nvm-exec|volta-shim)$/;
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
  return /^[\w.+-]{1,64}$/.test(name) ? name : UNNAMED_PROGRAM;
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
  if (!relay || SANDBOX.test(programName(relay.argv))) return false;
  // `sh -c bash` may stand between the two.
  const end = below.findIndex(({ argv }) => !isShell(argv));
  const shells = below.slice(0, end === -1 ? undefined : end);
  const terminal = shells[0]?.terminal;
  const interactive = shells.some(({ argv }) => !argv.some((word) => /^-\w*c/.test(word)));
  return interactive && terminal !== undefined && terminal !== relay.terminal;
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
