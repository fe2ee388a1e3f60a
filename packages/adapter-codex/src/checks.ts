import { createHash } from "node:crypto";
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

const DEFAULT_TIMEOUT_SECONDS = 600;

/** The hash by which Codex 0.177 knows an entry: that of its JSON, with defaults and sorted keys. */
function hashOf(event: string, group: unknown, hook: unknown): string {
  const field = (name: string): unknown => valueAt(hook, [name]) ?? undefined;
  const entry = {
    event_name: event,
    hooks: [
      {
        async: field("async") ?? false,
        command: field("command"),
        statusMessage: field("statusMessage"),
        timeout: field("timeout") ?? DEFAULT_TIMEOUT_SECONDS,
        type: "command",
      },
    ],
    matcher:
      event === "user_prompt_submit" ? undefined : (valueAt(group, ["matcher"]) ?? undefined),
  };
  return `sha256:${createHash("sha256").update(JSON.stringify(entry)).digest("hex")}`;
}

/** Our entries, with positions as a trust record names them: `session_start:<group>:<hook>`. */
function ourEntries(plan: Plan, script: HookScript): { position: string; hash: string }[] {
  const file = readJson(plan, "hooks.json");
  return script.eventNames.flatMap((event) => {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    return listAt(file, "hooks", event).flatMap((group, groupIndex) =>
      listAt(group, "hooks").flatMap((hook, hookIndex) =>
        script.owns(String(valueAt(hook, ["command"])))
          ? [{ position: `${name}:${groupIndex}:${hookIndex}`, hash: hashOf(name, group, hook) }]
          : [],
      ),
    );
  });
}

/** Trust is the user's to give, so Nagi only reads the record. */
export function trusted(script: HookScript): Check {
  return {
    name: "trust",
    passed: "Codex trusts each of Nagi's entries as it is now.",
    run(plan): ReturnType<Check["run"]> {
      const records = valueAt(readToml(plan, "config.toml"), ["hooks", "state"]);
      const folders = existsSync(plan.dir) ? [plan.dir, realpathSync(plan.dir)] : [];
      const ours = ourEntries(plan, script).map(({ position, hash }) => {
        const keys = folders.map((folder) => `${join(folder, "hooks.json")}:${position}`);
        const record = keys.map((key) => valueAt(records, [key])).find(Boolean);
        return { key: keys.at(-1), hash, record, trustedHash: valueAt(record, ["trusted_hash"]) };
      });
      if (ours.some(({ record }) => valueAt(record, ["enabled"]) === false)) {
        return { problem: "Nagi's hook is turned off in Codex.", fix: "Turn it on under /hooks." };
      }
      const untrusted = ours.filter(({ hash, trustedHash }) => trustedHash !== hash);
      if (untrusted.length === 0) return undefined;
      const settings = untrusted.map(
        ({ key, hash }) => `hooks.state.${JSON.stringify(key)}.trusted_hash = "${hash}"`,
      );
      const fix = plan.isReadOnly?.("config.toml")
        ? `Codex cannot save that in the read-only ${plan.resolve("config.toml")}. To trust the hook, declare there: ${settings.join(" and ")}`
        : 'Start codex and accept it at "Hooks need review", or under /hooks.';
      if (untrusted.some(({ trustedHash }) => !trustedHash)) {
        return { problem: "Codex runs Nagi's hook only once you trust it.", fix };
      }
      return {
        problem:
          "Codex's trust record is for another entry, so it may not run Nagi's hook until you trust it again.",
        fix,
        // A later Codex may compute the hash in another way.
        uncertain: true,
      };
    },
  };
}
