import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { quote } from "shell-quote";

const GLOBAL_INSTALL = /^(?<prefix>.*)\/lib\/node_modules\/(?<name>nagi|@nagi\/cli)\//;

/** The command that removes the package, if npm installed the running program globally. */
export function removalCommand(program: string): string | undefined {
  // One link only: after `npm install -g .` the next leads on into the clone.
  const target = lstatSync(program).isSymbolicLink()
    ? resolve(realpathSync(dirname(program)), readlinkSync(program))
    : program;
  const { prefix, name } = GLOBAL_INSTALL.exec(target)?.groups ?? {};
  if (prefix === undefined) return undefined;
  // It is npm's own prefix only by default, and a version manager has one for each Node.
  return `npm uninstall -g --prefix ${quote([prefix || "/"])} ${name}`;
}
