import type { Check } from "../doctor/check.js";
import { fieldOf } from "../hook/field.js";
import { readJson } from "./config-file.js";

/**
 * A check for a key in a JSON file that turns all of the agent's hooks off when it is `off`.
 *
 * @example hooksSwitch("settings.json", "hooksConfig.enabled", { off: false })
 */
export function hooksSwitch(
  file: string,
  key: string,
  { off = true }: { off?: boolean } = {},
): Check {
  return {
    name: "switches",
    passed: off ? `${key} is not set.` : `${key} is not false.`,
    run: (plan) =>
      fieldOf(readJson(plan, file), key) === off
        ? {
            problem: `"${key}" in ${plan.resolve(file)} turns every hook off.`,
            fix: `Remove it, or set it to ${!off}.`,
          }
        : undefined,
  };
}
