import { dirname } from "node:path";
import { type Plan, readJson } from "@nagi/core";
import { runPlan } from "@nagi/core/host";
import * as v from "valibot";
import { checked } from "../../added/checked.js";
import { installsFile } from "../../added/location.js";

const FORMAT_VERSION = 1;

const install = v.object({ agent: v.string(), variable: v.string(), value: v.string() });
const schema = v.object({ version: v.literal(FORMAT_VERSION), installs: v.array(install) });

/** An install into a directory that a variable chose, which no later command could otherwise find. */
export type RecordedInstall = v.InferOutput<typeof install>;

function parse(plan: Plan, file: string): RecordedInstall[] {
  return plan.read(file)?.trim() ? checked(schema, readJson(plan, file), file).installs : [];
}

/**
 * Returns the record as it was. With `change`, replaces it, atomically and under a lock.
 * @throws Error for a file that cannot be used, which is then left as it is.
 */
export async function withInstalls(
  change?: (installs: readonly RecordedInstall[]) => RecordedInstall[],
): Promise<RecordedInstall[]> {
  const file = installsFile();
  let before: RecordedInstall[] = [];
  await runPlan({ dir: dirname(file), createDir: true }, (plan) => {
    before = parse(plan, file);
    if (!change) return;
    const installs = change(before);
    const text = `${JSON.stringify({ version: FORMAT_VERSION, installs }, undefined, 2)}\n`;
    plan.write(file, installs.length > 0 ? text : undefined, { owned: true, label: "record" });
  });
  return before;
}
