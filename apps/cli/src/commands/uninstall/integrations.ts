import { loadAdapters } from "../../registry.js";
import {
  type Account,
  directoryOf,
  distinct,
  everyAccount,
  nameOf,
} from "../integration/accounts.js";
import { changeAccount } from "../integration/change.js";
import { describeFailure } from "../integration/describe.js";

export interface Removal {
  account: Account;
  directory?: string;
  /** The files that it edits or deletes. */
  files: string[];
  /** What else the user should know, such as a setting that stays. */
  notes: string[];
  error?: string;
}

/** Every integration that is installed. `warn` hears of adapters and accounts that cannot be checked. */
export async function findIntegrations(warn: (message: string) => void): Promise<Removal[]> {
  const found: Removal[] = [];
  for (const account of await distinct(await everyAccount(await loadAdapters(warn), warn))) {
    const removal = await removeIntegration(account, { dryRun: true });
    if (removal.error ? await mayBeInstalled(account) : removal.files.length > 0)
      found.push(removal);
  }
  return found;
}

/** A faulty config of an agent that Nagi never touched must not hold up the uninstall. */
function mayBeInstalled({ adapter, env }: Account): Promise<boolean> {
  return adapter.status({ env }).then(
    ({ state }) => state !== "not-installed",
    () => true,
  );
}

export async function removeIntegration(
  account: Account,
  { dryRun = false } = {},
): Promise<Removal> {
  const directory = await directoryOf(account).catch(() => undefined);
  try {
    const { files, warnings, notes } = await changeAccount("uninstall", account, { dryRun });
    const changed = files.filter(({ before, after }) => before !== after).map(({ path }) => path);
    return { account, directory, files: changed, notes: [...warnings, ...notes] };
  } catch (cause) {
    const error = describeFailure("uninstall", nameOf(account), cause);
    return { account, directory, files: [], notes: [], error };
  }
}
