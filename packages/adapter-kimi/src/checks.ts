import { type Check, readToml, valueAt } from "@nagi/core";

/** The oldest release in which TurnStarted was seen. 0.20.0 lacks it. */
export const TURN_STARTED_SINCE = "2.1.0";

const KEYS = ["event", "matcher", "command", "timeout"];
const MAX_TIMEOUT_SECONDS = 600;

// Event names are not judged: later releases add their own.
function faultOf(hook: unknown): string | undefined {
  const unknown = Object.keys(hook ?? {}).find((key) => !KEYS.includes(key));
  if (unknown) return `the unknown key ${JSON.stringify(unknown)}`;
  const missing = ["event", "command"].find((key) => typeof valueAt(hook, [key]) !== "string");
  if (missing) return `no ${missing}`;
  const timeout = Number(valueAt(hook, ["timeout"]) ?? 1);
  const fits = Number.isInteger(timeout) && timeout >= 1 && timeout <= MAX_TIMEOUT_SECONDS;
  return fits ? undefined : `a timeout that is not 1 to ${MAX_TIMEOUT_SECONDS} seconds`;
}

export const validHooks: Check = {
  name: "switches",
  passed: "No hook has a key or timeout that would disable them all.",
  run(plan): ReturnType<Check["run"]> {
    const hooks = valueAt(readToml(plan, "config.toml"), ["hooks"]);
    const faults = Array.isArray(hooks) ? hooks.map(faultOf) : [];
    const index = faults.findIndex(Boolean);
    if (index < 0) return undefined;
    return {
      problem: `Kimi ignores every hook in ${plan.resolve("config.toml")}, because hook ${index + 1} has ${faults[index]}.`,
      fix: "Mend that entry; `kimi doctor` checks the file.",
    };
  },
};
