import { isIntegrationError } from "../errors.js";
import type { ConfigLocation } from "../install/config-dir.js";
import type { Plan } from "../install/plan.js";

/** Something that keeps an installed integration from running. Both fields are sentences. */
export interface Fault {
  problem: string;
  fix: string;
  /** The check cannot be sure, so doctor only warns. */
  uncertain?: boolean;
}

/** Looks for one of an agent's known traps. */
export interface Check {
  /** One word for doctor's list, such as `trust`. */
  name: string;
  /** What doctor says when there is no fault. */
  passed: string;
  /** Reads the agent's files through `plan`, and must not write to it. */
  run(plan: Plan, location: ConfigLocation): Fault | undefined;
}

/** A file that only a check reads is no reason to refuse an install, so its faults are returned. */
export function runCheck(check: Check, plan: Plan, location: ConfigLocation): Fault | undefined {
  try {
    return check.run(plan, location);
  } catch (error) {
    if (!isIntegrationError(error)) throw error;
    return { problem: `${error.message}.`, fix: error.fix };
  }
}

export function warnOfFaults(checks: readonly Check[], plan: Plan, location: ConfigLocation): void {
  for (const check of checks) {
    const fault = runCheck(check, plan, location);
    if (fault) plan.warn(`${fault.problem} ${fault.fix}`);
  }
}
