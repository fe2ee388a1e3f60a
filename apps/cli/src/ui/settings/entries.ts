import type { ChangeReport, IntegrationAdapter, IntegrationStatus } from "@nagi/core";
import { describeFailure, type Verb } from "../../commands/integration/describe.js";
import { loadAdapters } from "../../registry.js";

/** One agent in the integrations tab. */
export interface Entry {
  adapter: IntegrationAdapter;
  found: boolean;
  /** The path of its program, if that is on PATH. */
  executable?: string;
  status: IntegrationStatus;
  /** What came of the last change to it. */
  outcome?: Outcome;
}

export type Outcome = { verb: Verb } & ({ report: ChangeReport } | { error: string });

/** On PATH, and missing or in need of an update. */
export function isRecommended({ found, status }: Entry): boolean {
  return found && status.state !== "current";
}

/** Recommended ones first, then the others on PATH, then what is installed, then the rest. */
export async function loadEntries(warn: (message: string) => void = () => {}): Promise<Entry[]> {
  const entries = await Promise.all((await loadAdapters(warn)).map(readEntry));
  const rank = (entry: Entry): number => {
    if (entry.found) return isRecommended(entry) ? 0 : 1;
    return entry.status.state === "not-installed" ? 3 : 2;
  };
  return entries.sort((a, b) => rank(a) - rank(b));
}

async function readEntry(adapter: IntegrationAdapter): Promise<Entry> {
  const [{ found, executable }, status] = await Promise.all([adapter.detect(), adapter.status()]);
  return { adapter, found, executable, status };
}

/** Works out a change, or with `dryRun` off makes it. A failure is an outcome too. */
export async function attempt(
  { adapter, found }: Entry,
  verb: Verb,
  dryRun: boolean,
): Promise<Outcome> {
  try {
    const report = await (verb === "install"
      ? adapter.install({ dryRun, createDir: found })
      : adapter.uninstall({ dryRun }));
    return { verb, report };
  } catch (error) {
    // The fix that an adapter names is a flag of the command line.
    const flag = `run nagi integration install ${adapter.id} --create-dir`;
    return {
      verb,
      error: describeFailure(verb, adapter.id, error).replace("pass --create-dir", flag),
    };
  }
}

/** Changes each in turn, and updates it in place. One failure does not stop the others. */
export async function apply(
  entries: readonly Entry[],
  verb: Verb,
  progress: (entry: Entry) => void,
): Promise<void> {
  for (const entry of entries) {
    progress(entry);
    const outcome = await attempt(entry, verb, false);
    Object.assign(entry, await readEntry(entry.adapter), { outcome });
  }
}

export function hasFailed({ outcome }: Entry): boolean {
  return outcome !== undefined && "error" in outcome;
}
