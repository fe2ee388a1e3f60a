import type { ChangeReport, IntegrationStatus } from "@nagi/core";
import {
  type Account,
  commandFor,
  distinct,
  everyAccount,
  nameOf,
} from "../../commands/integration/accounts.js";
import { changeAccount } from "../../commands/integration/change.js";
import { describeFailure, isInstalled, type Verb } from "../../commands/integration/describe.js";
import { loadAdapters } from "../../registry.js";
import { tilde } from "../text.js";

/** One agent, or one more account of it, in the integrations tab. */
export interface Entry extends Account {
  title: string;
  found: boolean;
  /** Every account, for the sake of those that share a file with this one. */
  neighbours: readonly Account[];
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
  const adapters = await loadAdapters(warn);
  const neighbours = await distinct(await everyAccount(adapters, warn));
  const entries = await Promise.all(
    neighbours.map(async (account) => {
      const title = tilde(nameOf(account, account.adapter.displayName));
      return { ...account, title, neighbours, ...(await readState(account)) };
    }),
  );
  const rank = (entry: Entry): number => {
    if (entry.found) return isRecommended(entry) ? 0 : 1;
    return isInstalled(entry.status) ? 2 : 3;
  };
  return entries.sort((a, b) => rank(a) - rank(b));
}

async function readState({ adapter, env }: Account): Promise<Pick<Entry, "found" | "status">> {
  const [{ found }, status] = await Promise.all([adapter.detect({ env }), adapter.status({ env })]);
  return { found, status };
}

/** Works out a change, or with `dryRun` off makes it. A failure is an outcome too. */
export async function attempt(entry: Entry, verb: Verb, dryRun: boolean): Promise<Outcome> {
  try {
    const report = await changeAccount(
      verb,
      entry,
      { dryRun, createDir: entry.found },
      entry.neighbours,
    );
    return { verb, report };
  } catch (error) {
    // The fix that an adapter names is a flag of the command line.
    const flag = `run ${commandFor(entry, "install")} --create-dir`;
    const [fault = "", ...declarations] = describeFailure(verb, nameOf(entry), error).split("\n\n");
    // An entry that is wrapped to fit the terminal could not be copied.
    const more = declarations.length > 0 ? ` To see how: ${commandFor(entry, verb)} --dry-run` : "";
    return { verb, error: fault.replace("pass --create-dir", flag) + more };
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
    Object.assign(entry, await readState(entry), { outcome });
  }
}

export function hasFailed({ outcome }: Entry): boolean {
  return outcome !== undefined && "error" in outcome;
}
