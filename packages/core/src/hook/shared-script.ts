import { existsSync, realpathSync } from "node:fs";
import { basename, isAbsolute, join, normalize } from "node:path";
import { realTarget } from "../install/disk.js";
import type { Plan } from "../install/plan.js";
import { pathRunBy } from "./runs-script.js";

function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);
}

/**
 * The path of the script that a registered line runs, if that is ours or as good as ours. Two
 * accounts may share one config file through a link, and it can name only one of their scripts.
 * @param script The script, and `file` the config file, each relative to the config directory.
 */
export function currentScriptIn(
  plan: Plan,
  script: string,
  file: string,
  line: string,
): string | undefined {
  const own = plan.resolve(script);
  const path = normalize(pathRunBy(line, basename(script), plan.variables) ?? "");
  if (path === own) return own;
  if (!isAbsolute(path) || !path.endsWith(`/${script}`)) return undefined;
  if (!isSameFile(join(path.slice(0, -script.length), file), plan.resolve(file))) return undefined;
  const isCurrent = realTarget(path) === realTarget(own) || plan.read(path) === plan.read(script);
  return isCurrent ? path : undefined;
}

/** The script for a config file to name: ours, unless its lines run another account's. */
export function sharedScript(
  plan: Plan,
  script: string,
  file: string,
  registered: readonly string[],
): string {
  const own = plan.resolve(script);
  if (registered.some((line) => line.includes(own))) return own;
  return registered.map((line) => currentScriptIn(plan, script, file, line)).find(Boolean) ?? own;
}
