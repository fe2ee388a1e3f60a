import { basename } from "node:path";
import { type ParseEntry, parse } from "shell-quote";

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
  /^sh (?:(\/[\w./-]*)|'(\/[^'\n]*)')(?: \w+)? 2>\/dev\/null \|\| cat >\/dev\/null$/;

function tokens(command: string): ParseEntry[] {
  // To the parser a line break is a blank, and a comment runs to the end of the text.
  let rest = command.replaceAll("\\\n", "").replaceAll("\n", "\n;");
  const found: ParseEntry[] = [];
  try {
    while (rest) {
      // Variables stay as written: only the file's name matters.
      const entries = parse(rest, (name) => `$${name}`);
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

export function wordsOf(command: string): string[] {
  return tokens(command).filter((token) => typeof token === "string");
}

/** The file names of the programs that a shell line starts, launchers included. */
function programsOf(command: string): string[] {
  const programs: string[] = [];
  let expectsProgram = true;
  let previous = "";
  for (const token of tokens(command)) {
    if (typeof token !== "string" && !("pattern" in token)) {
      expectsProgram = "op" in token && !REDIRECTION.test(token.op);
      continue;
    }
    const word = typeof token === "string" ? token : token.pattern;
    const isShellLine = /^-\w*c$/.test(previous) && word !== command;
    previous = word;
    if (!expectsProgram) continue;
    if (isShellLine) {
      programs.push(...programsOf(word));
      expectsProgram = false;
    } else if (!OPTION_OR_ASSIGNMENT.test(word)) {
      programs.push(basename(word));
      expectsProgram = LAUNCHERS.test(basename(word));
    }
  }
  return programs;
}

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
