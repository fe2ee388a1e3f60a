import type { Check } from "../doctor/check.js";
import { valueAt } from "../edit/data.js";
import { readJson } from "./config-file.js";

/** A check for a key in a JSON file that turns all of the agent's hooks off when it is `true`. */
export function hooksSwitch(file: string, key: string): Check {
  return {
    name: "switches",
    passed: `${key} is not set.`,
    run: (plan) =>
      valueAt(readJson(plan, file), [key]) === true
        ? {
            problem: `"${key}" in ${plan.resolve(file)} turns every hook off.`,
            fix: "Remove it, or set it to false.",
          }
        : undefined,
  };
}
