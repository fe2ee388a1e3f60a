import { closeSync, existsSync, openSync, readSync, realpathSync } from "node:fs";

// A shell script with the agent's name may be the user's wrapper, which adds flags or a sandbox.
// It needs no profile, as long as a resume finds the same script by that name.

const MAX_SCRIPT_BYTES = 64 * 1024;

/** The text of a shell script. Package managers' own, in `node_modules`, only start the agent. */
export function readScript(file: string): string | undefined {
  if (file.includes("/node_modules/")) return undefined;
  try {
    const descriptor = openSync(file, "r");
    const bytes = Buffer.alloc(MAX_SCRIPT_BYTES);
    const text = bytes.toString("utf8", 0, readSync(descriptor, bytes));
    closeSync(descriptor);
    return /^#!.*\b(ba|da|k|z|fi)?sh\b/.test(text) ? text : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a resume that runs `program` would pass over a script that is still there. */
export function bypasses(program: string, script: string): boolean {
  return existsSync(script) && realpathSync(script) !== realpathSync(program);
}

/** Whether a script gives a variable a value of its own. */
export function assigns(text: string, name: string): boolean {
  return new RegExp(String.raw`(^|\s)${name}=(?!"?\$\{?${name}\b)`).test(text);
}
