import { basename } from "node:path";
import { type ParseEntry, parse } from "shell-quote";

/** Words that may stand before the script in a command that runs it. */
const LAUNCHERS = /^(?:(?:ba|da|z|k|a)?sh|env|exec|command|nohup|source|\.|then|else|\{)$/;
const OPTION_OR_ASSIGNMENT = /^-|^\w+=/;
const REDIRECTION = /^[<>]/;
/** How the lines that Nagi itself registers begin, unless the path needs escapes. */
const PLAIN_RUN = /^sh (?:(\/[\w./-]*)|'(\/[^'\n]*)') /;

function tokens(command: string): ParseEntry[] {
  try {
    // Variables stay as written: only the file's name matters.
    return parse(command.replaceAll("\n", ";"), (name) => `$${name}`);
  } catch {
    return [];
  }
}

/** Whether a shell line runs a file called `name`, in any directory. Merely naming it does not count. */
export function runsScript(command: string, name: string): boolean {
  if (!command.includes(name)) return false;
  // Status asks this of every entry, and splitting a line into words is slow.
  const [, bare, quoted] = PLAIN_RUN.exec(command) ?? [];
  if ((bare ?? quoted)?.endsWith(`/${name}`)) return true;
  let expectsProgram = true;
  let previous = "";
  for (const token of tokens(command)) {
    if (typeof token !== "string" && !("pattern" in token)) {
      expectsProgram = "op" in token && !REDIRECTION.test(token.op);
      continue;
    }
    const word = typeof token === "string" ? token : token.pattern;
    if (expectsProgram && /^-\w*c$/.test(previous) && word !== command && runsScript(word, name)) {
      return true;
    }
    previous = word;
    if (!expectsProgram || OPTION_OR_ASSIGNMENT.test(word)) continue;
    if (basename(word) === name) return true;
    expectsProgram = LAUNCHERS.test(basename(word));
  }
  return false;
}
