import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { quote } from "shell-quote";

const GLOBAL_INSTALL = /^(?<prefix>.*)\/lib\/node_modules\/(?<name>nagi|@nagi\/cli)\//;

/** The command that removes the package, if npm installed the running program globally. */
export function removalCommand(program: string): string | undefined {
  const { prefix, name } = GLOBAL_INSTALL.exec(program)?.groups ?? {};
  if (prefix === undefined) {
    if (!lstatSync(program).isSymbolicLink()) return undefined;
    // One link at a time: after `npm install -g .` the last leads on into the clone.
    return removalCommand(resolve(realpathSync(dirname(program)), readlinkSync(program)));
  }
  // It is npm's own prefix only by default, and a version manager has one for each Node.
  return `npm uninstall -g --prefix ${quote([prefix || "/"])} ${name}`;
}
