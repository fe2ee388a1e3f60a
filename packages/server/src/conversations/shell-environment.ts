import { spawn } from "node:child_process";
import { basename, delimiter } from "node:path";
import type { Environment } from "@nagi/core";
import * as v from "valibot";
import { signal } from "../process/end-processes.js";
import { findProgram } from "../support/paths.js";

const ASK_LIMIT_MS = 6000;
const LAST_CHANCE_MS = 1000;
const MAX_OUTPUT_LENGTH = 8 * 1024 * 1024;

const BEGIN = "\0nagi-begin\0";
const END = "\0nagi-end\0";
const PRINT = String.raw`printf '\0nagi-begin\0' && /usr/bin/env -0 && printf '\0nagi-end\0'`;
/** Every shell reads this line alike, since the script is in a variable. */
const COMMAND = 'exec /bin/sh -c "$NAGI_PRINT_ENV"';
/** What the asking itself sets. */
const TRANSIENT = ["NAGI_PRINT_ENV", "PWD", "OLDPWD", "SHLVL", "_"];

/**
 * The environment at the prompt of the user's shell, once its start-up files have run.
 * @param onSlow Called if a command in them takes too long, and is ended so that the rest can run.
 * @throws Error that says why it cannot be had.
 */
export async function askShell(
  base: Environment,
  cwd: string,
  onSlow: () => void,
): Promise<Environment> {
  const shell = findProgram(base.SHELL ?? "", cwd, base.PATH) ?? "/bin/sh";
  // As a login shell, bash does not read .bashrc. On Linux a terminal starts a second one that does.
  const args =
    basename(shell) === "bash" && process.platform !== "darwin"
      ? ["-l", "-c", 'exec "$0" -i -c "$1"', shell, COMMAND]
      : ["-l", "-i", "-c", COMMAND];
  const env = { ...base, TERM: "xterm-256color", NAGI_PRINT_ENV: PRINT };
  // If a start-up file execs another shell, that one finds the command on its standard input.
  // That must be a pipe, because fish reads no socket.
  const piped = [
    "/bin/sh",
    "-c",
    String.raw`printf '\n %s\n' "$0" | "$@"`,
    COMMAND,
    shell,
    ...args,
  ];
  const output = await ask(piped, { name: shell, env, cwd, end: END, onSlow });
  const [, listing] = output.split(END, 1).join("").split(BEGIN);
  if (listing === undefined || !output.includes(END)) {
    throw new Error(`${shell} did not reach its prompt`);
  }
  const pairs = listing.split("\0").flatMap((entry) => {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
    return name === undefined || TRANSIENT.includes(name) ? [] : [[name, value] as const];
  });
  const found = Object.fromEntries(pairs);
  return { ...found, PATH: keepPathEntries(found.PATH, base.PATH) };
}

/**
 * A login shell's /etc/profile may replace `PATH`, which does not happen in a pane. What it dropped
 * goes back in after the user's own directories and before the system's.
 */
function keepPathEntries(found = "", base = ""): string {
  const entries = found.split(delimiter).filter(Boolean);
  const dropped = base.split(delimiter).filter((entry) => entry && !entries.includes(entry));
  const system = entries.findIndex((entry) => /^(\/usr(\/local)?)?\/s?bin$/.test(entry));
  return entries.toSpliced(system === -1 ? entries.length : system, 0, ...dropped).join(delimiter);
}

/**
 * `env` as direnv leaves it on entering a directory.
 * @throws Error that says why it cannot be had.
 */
export async function askDirenv(env: Environment, cwd: string): Promise<Environment> {
  const direnv = findProgram("direnv", cwd, env.PATH);
  if (!direnv) throw new Error("direnv is not on PATH");
  const output = await ask([direnv, "export", "json"], { name: "direnv", env, cwd, end: "\n}" });
  try {
    const changes = v.parse(
      v.record(v.string(), v.nullable(v.string())),
      JSON.parse(output || "{}"),
    );
    const set = Object.entries(changes).map(([name, value]) => [name, value ?? undefined]);
    return { ...env, ...Object.fromEntries(set) };
  } catch {
    // The parser's message would quote the output, which may hold a key.
    throw new Error(`direnv gave no list of variables for ${cwd}`);
  }
}

interface Question {
  /** What to call the program in a message. */
  name: string;
  env: Environment;
  cwd: string;
  /** With this, the program's children are ended shortly before the limit. */
  onSlow?: () => void;
  /** Ends the answer. A daemon that the program started may keep its output open for ever. */
  end: string;
}

/** Runs a program with no terminal, so that nothing in it can wait for the user. */
function ask(
  [program = "", ...args]: string[],
  { name, env, cwd, end, onSlow }: Question,
): Promise<string> {
  const child = spawn(program, args, {
    env,
    cwd,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const signalAll = (kind: NodeJS.Signals): void => signal(child.pid ? [-child.pid] : [], kind);
  // An interactive shell ignores this signal, and goes on to its next command.
  const nudge =
    onSlow &&
    setTimeout(() => {
      onSlow();
      signalAll("SIGTERM");
    }, ASK_LIMIT_MS - LAST_CHANCE_MS);
  let timer: NodeJS.Timeout;
  return new Promise<string>((resolve, reject) => {
    const giveUp = (cause: string): void => {
      signalAll("SIGKILL");
      reject(new Error(`${name} ${cause}`));
    };
    timer = setTimeout(giveUp, ASK_LIMIT_MS, `gave no answer in ${ASK_LIMIT_MS / 1000} s`);
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      if (output.includes(end, output.length - text.length - end.length)) resolve(output);
      else if (output.length > MAX_OUTPUT_LENGTH) giveUp("printed without end");
    });
    child.once("close", () => resolve(output));
    child.once("error", () => giveUp("could not be started"));
  }).finally(() => {
    clearTimeout(timer);
    clearTimeout(nudge);
    child.stdout.destroy();
  });
}
