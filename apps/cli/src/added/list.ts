import { dirname, join, resolve } from "node:path";
import { isIntegrationError, type Plan, readJson } from "@nagi/core";
import { runPlan } from "@nagi/core/host";
import * as v from "valibot";
import { CliError } from "../output/failure.js";
import { checked } from "./checked.js";
import { listFile } from "./location.js";

const FORMAT_VERSION = 1;

const names = { id: v.string(), package: v.string() };
/** A folder of the user's, used where it is. */
const inPlace = v.object({ ...names, path: v.string() });
/** A folder in the store. It is deleted with the record, so it can name nothing outside. */
const copied = v.object({
  ...names,
  copy: v.pipe(v.string(), v.regex(/^\w[\w-]*$/, "is not a plain name")),
});
const record = v.lazy((input) => ("copy" in Object(input) ? copied : inPlace));
const schema = v.object({ version: v.literal(FORMAT_VERSION), adapters: v.array(record) });

export type AddedRecord = v.InferOutput<typeof record>;

/** Where the packages of tarballs and npm names are kept. */
export function storeDir(): string {
  return join(dirname(listFile()), "adapters");
}

export function directoryOf(added: AddedRecord): string {
  return "copy" in added ? join(storeDir(), added.copy) : resolve(storeDir(), "..", added.path);
}

function parse(plan: Plan, file: string): AddedRecord[] {
  if (!plan.read(file)?.trim()) return [];
  const data = readJson(plan, file);
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(FORMAT_VERSION)) }), data)) {
    throw new CliError(`${file} has format ${data.version}, from a newer Nagi. Upgrade Nagi.`);
  }
  try {
    return checked(schema, data, file).adapters;
  } catch (error) {
    throw new CliError(`${(error as Error).message}. Correct the file, or delete it.`);
  }
}

/**
 * Returns the list as it was. With `change`, replaces it, atomically and under a lock.
 * @throws CliError for a file that cannot be used, which is then left as it is.
 */
export async function withList(
  change?: (records: readonly AddedRecord[]) => AddedRecord[],
): Promise<AddedRecord[]> {
  const file = listFile();
  let records: AddedRecord[] = [];
  try {
    await runPlan({ dir: dirname(file), createDir: true }, (plan) => {
      records = parse(plan, file);
      if (!change) return;
      const list = { version: FORMAT_VERSION, adapters: change(records) };
      plan.write(file, `${JSON.stringify(list, undefined, 2)}\n`, { owned: true, label: "list" });
    });
  } catch (error) {
    throw isIntegrationError(error) ? new CliError(`${error.message}. ${error.fix}`) : error;
  }
  return records;
}
