import { basename } from "node:path";
import { type ParseEntry, parse } from "shell-quote";
import type { Environment } from "../environment.js";

/** Words that may stand before the script in a command that runs it. */
const LAUNCHERS = /^(?:(?:ba|da|z|k|a)?sh|env|exec|command|nohup|source|\.|then|else|\{)$/;
const OPTION_OR_ASSIGNMENT = /^-|^\w+=/;
/** Not `<(` or `>(`, which start a program. */
const REDIRECTION = /^&?[<>](?!\()/;
/** Words that only make a missing or failing script harmless. */
const GUARDS = /^(?:\[\[?|test|if|fi|true|:|exit|\})$/;
/** A `cat` that only takes the event. One that prints or fills a file is the user's. */
const DRAIN = /\bcat\s*(?:>\s*\/dev\/null|(?=[|;)]|$))/g;
/** The lines that Nagi itself registers, unless the path needs escapes. */
const PLAIN_RUN =
  /^(?:sh -c '(?=[^']*'$))?sh (?:(\/[\w./-]*)|'(\/[^'\n]*)')(?: \w+)? 2>\/dev\/null \|\| cat >\/dev\/null'?$/;
/** Operators that can take standard input away. To dash, `&>` is `&` and `>`. */
const DIVERTS_INPUT = /^(?:<|&(?!&))/;

/** What a shell line consists of, with the lines that it hands to `sh -c`. */
interface Steps {
  /** The programs that it starts, launchers included. */
  programs: string[];
  operators: string[];
}

/** A variable that is not known stays as written, unless it has a default: `${NAME:-default}`. */
function expand(expression: string, variables: Environment): string {
  const [name = "", fallback] = expression.split(/:-(.*)/s);
  const value = Object.hasOwn(variables, name) ? variables[name] : undefined;
  return (
    value ??
    fallback?.replace(/\$(\w+)|\$\{(\w+)\}/g, (_, a, b) => expand(a ?? b, variables)) ??
    `$${name}`
  );
}

function tokens(command: string, variables: Environment = {}): ParseEntry[] {
  // To the parser a line break is a blank, and a comment runs to the end of the text.
  let rest = command.replaceAll("\\\n", "").replaceAll("\n", "\n;");
  const found: ParseEntry[] = [];
  try {
    while (rest) {
      const entries = parse(rest, (expression) => expand(expression, variables));
      const last = entries.at(-1);
      found.push(...entries);
      rest =
        typeof last === "object" && "comment" in last ? last.comment.replace(/^[^\n]*/, "") : "";
    }
  } catch {
    return [];
  }
  return found;
}

function stepsOf(
  command: string,
  variables?: Environment,
  steps: Steps = { programs: [], operators: [] },
): Steps {
  let expectsProgram = true;
  let previous = "";
  for (const token of tokens(command, variables)) {
    if (typeof token !== "string" && !("pattern" in token)) {
      if ("op" in token) steps.operators.push(token.op);
      expectsProgram = "op" in token && !REDIRECTION.test(token.op);
      continue;
    }
    const word = typeof token === "string" ? token : token.pattern;
    const isShellLine = /^-\w*c$/.test(previous) && word !== command;
    previous = word;
    if (!expectsProgram) continue;
    if (isShellLine) {
      stepsOf(word, variables, steps);
      expectsProgram = false;
    } else if (!OPTION_OR_ASSIGNMENT.test(word)) {
      steps.programs.push(word);
      expectsProgram = LAUNCHERS.test(basename(word));
    }
  }
  return steps;
}

const programsOf = (command: string): string[] =>
  stepsOf(command).programs.map((program) => basename(program));

/** Status asks about every entry, and splitting a line into words is slow. */
function isPlainRun(command: string, name: string): boolean {
  const [, bare, quoted] = PLAIN_RUN.exec(command) ?? [];
  return (bare ?? quoted)?.endsWith(`/${name}`) ?? false;
}

/** Whether a shell line runs a file called `name`, in any directory. Merely naming it does not count. */
export function runsScript(command: string, name: string): boolean {
  if (!command.includes(name)) return false;
  return isPlainRun(command, name) || programsOf(command).includes(name);
}

/** Whether a shell line does more than guard and run the file called `name`. */
export function runsMore(command: string, name: string): boolean {
  if (isPlainRun(command, name)) return false;
  return programsOf(command.replace(DRAIN, ":")).some(
    (program) => program !== name && !LAUNCHERS.test(program) && !GUARDS.test(program),
  );
}

/** The path by which a shell line runs a file called `name`, if that file gets the line's input. */
export function pathRunBy(
  command: string,
  name: string,
  variables: Environment = {},
): string | undefined {
  // The parser neither splits a variable's value into words nor expands `~`.
  const splits = Object.entries(variables).some(
    ([variable, value = ""]) =>
      /\s/.test(value) && new RegExp(`(?:^|\\s)\\$\\{?${variable}`).test(command),
  );
  const { programs, operators } = stepsOf(command.replace(/(?<=^|\s)~\//g, '"$HOME"/'), variables);
  if (splits || operators.some((operator) => DIVERTS_INPUT.test(operator))) return undefined;
  return programs.find((program) => basename(program) === name);
}

/** Whether a redirection that is appended to a shell line reaches the file called `name`. */
export function endsWithScript(command: string, name: string): boolean {
  if (/^\s*(?:\{\s.*\}|\(.*\)|if\s.*\sfi)[ \t]*$/s.test(command)) return true;
  const all = tokens(command);
  const start = all.findLastIndex(
    (token) => typeof token !== "string" && !("op" in token && REDIRECTION.test(token.op)),
  );
  return all.slice(start + 1).some((token) => typeof token === "string" && token.includes(name));
}
