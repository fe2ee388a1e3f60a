import { join } from "node:path";
import { type Check, type Fault, readYaml, valueAt } from "@nagi/core";

export const PLUGIN_NAME = "nagi-agent-state";

export const notDisabled: Check = {
  name: "enabled",
  passed: "plugins.disabled does not name the plugin.",
  run(plan): Fault | undefined {
    // YAML is slow to parse, and install and status have just done so.
    if (!plan.read("config.yaml")?.includes("disabled")) return undefined;
    const disabled = valueAt(readYaml(plan, "config.yaml"), ["plugins", "disabled"]);
    if (!Array.isArray(disabled) || !disabled.includes(PLUGIN_NAME)) return undefined;
    return {
      problem: `${plan.resolve("config.yaml")} lists ${PLUGIN_NAME} under plugins.disabled, which overrides plugins.enabled.`,
      fix: "Remove it from that list, and restart Hermes.",
    };
  },
};

/** A profile is a home of its own, and one can be made the default. */
export const activeProfileHasPlugin: Check = {
  name: "profile",
  passed: "No active_profile file names a profile that lacks the plugin.",
  run(plan): Fault | undefined {
    const profile = plan.read("active_profile")?.trim();
    if (!profile || profile === "default") return undefined;
    const home = join("profiles", profile);
    if (plan.read(join(home, "plugins", PLUGIN_NAME, "__init__.py"))) return undefined;
    return {
      problem: `Hermes starts in the profile "${profile}", which has its own plugins.`,
      fix: `Install again with HERMES_HOME set to ${plan.resolve(home)}.`,
    };
  },
};
