import { isTable, sameData, valueAt } from "../edit/data.js";
import type { HookCommand, Plan } from "../install/plan.js";
import { ourLines } from "./our-command.js";

/** The entries of a config file, or those that Nagi would write, by event. */
type Entries = readonly (readonly [event: string, entry: unknown])[];

const MATCHES_ALL: readonly unknown[] = [undefined, "", ".*"];

/** Whether the agent would run the entry `found` whenever it would run `wanted`. */
function doesAsMuch(
  found: unknown,
  wanted: unknown,
  isAsGood: (text: string, ours: unknown) => boolean,
): boolean {
  if (Array.isArray(wanted)) {
    const items: unknown[] = Array.isArray(found) ? found : [];
    return wanted.every((ours) => items.some((item) => doesAsMuch(item, ours, isAsGood)));
  }
  if (sameData(found, wanted)) return true;
  if (!isTable(wanted)) return typeof found === "string" && isAsGood(found, wanted);
  return ["matcher", ...Object.keys(wanted)].every((key) => {
    const [theirs, ours] = [valueAt(found, [key]), wanted[key]];
    // Only in a group is "*" a wildcard. Elsewhere it is a regular expression, and a faulty one.
    if (key === "matcher" && "hooks" in wanted && theirs === "*") return true;
    if (key === "matcher" && MATCHES_ALL.includes(theirs)) return true;
    // Agents differ in the unit, and 10 ms is too short.
    if (key.startsWith("timeout")) return Number(theirs ?? ours) >= Number(ours) / 10;
    return doesAsMuch(theirs, ours, isAsGood);
  });
}

/** Whether `file` is read-only, and the entries that the user declared in it do the job of ours. */
export function isDeclared(
  script: HookCommand,
  plan: Plan,
  file: string,
  present: Entries,
  wanted: Entries,
): boolean {
  if (!plan.isReadOnly?.(file)) return false;
  // An event of the script's is left out where it would do harm, as in an old release of the agent.
  const isUnwanted = ([event, entry]: Entries[number]): boolean =>
    Boolean(script.eventNames?.includes(event)) &&
    !wanted.some(([name]) => name === event) &&
    ourLines(script, entry).length > 0;
  const isPresent = ([event, ours]: Entries[number]): boolean => {
    const isAsGood = (line: string, ourText: unknown): boolean =>
      script.owns(String(ourText)) &&
      !script.runsMore?.(line) &&
      Boolean(script.works?.(plan, event, file, line));
    return present.some(([name, entry]) => name === event && doesAsMuch(entry, ours, isAsGood));
  };
  return !present.some(isUnwanted) && wanted.every(isPresent);
}
