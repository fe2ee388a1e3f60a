import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Plan } from "../install/plan.js";
import { wordsOf } from "./runs-script.js";

function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);
}

/**
 * Two accounts may share one config file through a link, and it can name only one of their scripts.
 * This finds the other account's script among the registered lines, if it is as current as ours.
 * @param script The script, and `file` the config file, each relative to the config directory.
 */
export function sharedScript(
  plan: Plan,
  script: string,
  file: string,
  registered: readonly string[],
): string | undefined {
  const own = plan.resolve(script);
  if (registered.some((line) => line.includes(own))) return undefined;
  return registered.flatMap(wordsOf).find((other) => {
    if (other === own || !isAbsolute(other) || !other.endsWith(`/${script}`)) return false;
    const directory = other.slice(0, -script.length);
    if (!isSameFile(join(directory, file), plan.resolve(file))) return false;
    return isSameFile(other, own) || plan.read(other) === plan.read(script);
  });
}
