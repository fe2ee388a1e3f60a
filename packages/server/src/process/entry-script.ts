import { basename } from "node:path";

interface Interpreter {
  kind: "shell" | "runtime";
  name: RegExp;
  /** Options whose value is the next argument. */
  takesValue: RegExp;
  /** Options that run text from the command line, so that there is no script. */
  runsText: RegExp;
  /** A word that may stand before the script. */
  verb?: string;
}

const INTERPRETERS: readonly Interpreter[] = [
  {
    kind: "runtime",
    name: /^(node(js)?\d*|bun|deno)(\.exe)?$/,
    takesValue:
      /^(-r|-C|--(require|import|preload|conditions|(experimental-)?loader|env-file|title|cwd|config|disable-warning))$/,
    runsText: /^(-e|-p|-pe|--eval|--print)(=|$)/,
    verb: "run",
  },
  // `-m` is left to be skipped as a switch: the module that follows stands for the script.
  { kind: "runtime", name: /^(python|pypy)[\d.]*t?$/i, takesValue: /^-[WX]$/, runsText: /^-\w*c$/ },
  {
    kind: "shell",
    name: /^(sh|bash|dash|ash|zsh|ksh|fish)$/,
    takesValue: /^([-+]\w*[oO]|--rcfile|--init-file|-C|--init-command)$/,
    runsText: /^(-\w*[cs]\w*|--command(=.*)?)$/,
  },
];

export interface Interpreted {
  kind: Interpreter["kind"];
  /** The script's place in the arguments, if there is one. */
  scriptIndex?: number;
  /** Otherwise the place of the text that it was given to run, as after `-c`. */
  textIndex?: number;
}

/**
 * Says whether a command is an interpreter, and which argument it runs.
 * `executable` is the real program, for a process that was started under another name.
 */
export function findEntryScript(
  argv: readonly string[],
  executable?: string,
): Interpreted | undefined {
  const names = [argv[0], executable].map((path) => basename(path ?? ""));
  const interpreter = INTERPRETERS.find(({ name }) => names.some((each) => name.test(each)));
  if (!interpreter) return undefined;

  for (let index = 1; index < argv.length; index++) {
    const argument = argv[index] ?? "";
    if (interpreter.runsText.test(argument))
      return { kind: interpreter.kind, textIndex: index + 1 };
    if (interpreter.takesValue.test(argument)) index++;
    else if (!argument.startsWith("-") && argument !== interpreter.verb) {
      return { kind: interpreter.kind, scriptIndex: index };
    }
  }
  return { kind: interpreter.kind };
}
