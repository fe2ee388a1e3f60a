import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { type Check, type HookScript, type Plan, readJson, readToml, valueAt } from "@nagi/core";

export const hooksEnabled: Check = {
  name: "switches",
  passed: "Hooks are not turned off.",
  run: (plan) =>
    valueAt(readToml(plan, "config.toml"), ["features", "hooks"]) === false
      ? {
          problem: `[features] hooks = false in ${plan.resolve("config.toml")} turns every hook off.`,
          fix: "Run `nagi integration install codex`, which sets it to true.",
        }
      : undefined,
};

const listAt = (data: unknown, ...path: string[]): unknown[] => {
  const value = valueAt(data, path);
  return Array.isArray(value) ? value : [];
};

/** Our entries as Codex names them in a trust record: `session_start:<group>:<hook>`. */
function positions(plan: Plan, script: HookScript): string[] {
  const file = readJson(plan, "hooks.json");
  return script.eventNames.flatMap((event) => {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    return listAt(file, "hooks", event).flatMap((group, groupIndex) =>
      listAt(group, "hooks").flatMap((hook, hookIndex) =>
        script.owns(String(valueAt(hook, ["command"])))
          ? [`${name}:${groupIndex}:${hookIndex}`]
          : [],
      ),
    );
  });
}

/** Trust is the user's to give, so Nagi only reads the record. Whether its hash still fits, Codex decides. */
export function trusted(script: HookScript): Check {
  return {
    name: "trust",
    passed: "Codex has a trust record for each of Nagi's entries.",
    run(plan): ReturnType<Check["run"]> {
      const records = valueAt(readToml(plan, "config.toml"), ["hooks", "state"]);
      const folders = existsSync(plan.dir) ? [plan.dir, realpathSync(plan.dir)] : [];
      const ours = positions(plan, script).map((position) =>
        folders
          .map((folder) => valueAt(records, [`${join(folder, "hooks.json")}:${position}`]))
          .find(Boolean),
      );
      if (ours.some((record) => valueAt(record, ["enabled"]) === false)) {
        return { problem: "Nagi's hook is turned off in Codex.", fix: "Turn it on under /hooks." };
      }
      if (ours.every((record) => valueAt(record, ["trusted_hash"]))) return undefined;
      return {
        problem: "Codex runs Nagi's hook only once you trust it.",
        fix: 'Start codex and accept it at "Hooks need review", or under /hooks.',
      };
    },
  };
}
