import type { IntegrationAdapter } from "@nagi/core";
import { type AddedRecord, directoryOf, withList } from "./list.js";
import { readManifest } from "./manifest.js";
import { openAdapter } from "./open.js";

type Warn = (message: string) => void;

/** An added adapter: in use, or else skipped for `fault`. */
export interface Loaded {
  record: AddedRecord;
  packageVersion?: string;
  adapter?: IntegrationAdapter;
  fault?: string;
}

/** Reports find their agent by label, and panes by process name, so each may have one owner. */
export function namesOf({ id, aliases, process }: IntegrationAdapter): string[] {
  const names = [id, ...aliases, ...process.executables, ...(process.names ?? [])];
  return names.map((name) => name.toLowerCase());
}

export function findClash(
  adapter: IntegrationAdapter,
  others: readonly IntegrationAdapter[],
): string | undefined {
  for (const other of others) {
    const shared = namesOf(adapter).find((name) => namesOf(other).includes(name));
    const owner = other.addedFrom ?? `the built-in ${other.id} adapter`;
    if (shared) return `the name ${JSON.stringify(shared)} belongs to ${owner}`;
  }
  return undefined;
}

async function loadOne(record: AddedRecord, warn: Warn): Promise<Loaded> {
  let packageVersion: string | undefined;
  try {
    const manifest = await readManifest(directoryOf(record));
    packageVersion = manifest.version;
    const adapter = await openAdapter(directoryOf(record), manifest, warn);
    if (adapter.id !== record.id) throw new Error(`its id has changed to ${adapter.id}`);
    return { record, packageVersion, adapter };
  } catch (error) {
    return { record, packageVersion, fault: (error as Error).message };
  }
}

/** In a clash, built-in adapters win, and then the one that was added first. */
export async function loadRecords(
  records: readonly AddedRecord[],
  builtIn: readonly IntegrationAdapter[],
  warn: Warn,
): Promise<Loaded[]> {
  const taken = [...builtIn];
  const all = await Promise.all(records.map((record) => loadOne(record, warn)));
  return all.map(({ adapter, ...rest }) => {
    if (!adapter) return rest;
    const fault = findClash(adapter, taken);
    if (fault) return { ...rest, fault };
    taken.push(adapter);
    return { ...rest, adapter };
  });
}

/** The added adapters that work. Every other is named to `warn`. */
export async function loadAdded(
  builtIn: readonly IntegrationAdapter[],
  warn: Warn,
): Promise<IntegrationAdapter[]> {
  const records = await withList().catch(({ message }: Error) => {
    warn(`Skipped all added adapters: ${message}`);
    return [];
  });
  return (await loadRecords(records, builtIn, warn)).flatMap(({ record, adapter, fault }) => {
    if (adapter) return adapter;
    warn(
      `Skipped the adapter ${record.id} (${record.package}): ${fault}. Add a working release, or run: nagi adapter remove ${record.id}`,
    );
    return [];
  });
}
