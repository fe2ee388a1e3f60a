import { realpathSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { ChangeReport, InstallContext } from "@nagi/core";
import { type Account, commandFor, directoryOf, nameOf } from "./accounts.js";
import type { Verb } from "./describe.js";
import { type RecordedInstall, withInstalls } from "./install-record.js";

/**
 * Installs into an account or uninstalls from it, and keeps the record of where Nagi is.
 * @param bystanders Other accounts, which are named in a warning if an uninstall affects them.
 */
export async function changeAccount(
  verb: Verb,
  account: Account,
  options: Pick<InstallContext, "dryRun" | "createDir" | "ignoreReadOnly">,
  bystanders: readonly Account[] = [],
): Promise<ChangeReport> {
  const losers = verb === "uninstall" ? await sharingFiles(account, bystanders) : [];
  const report = await account.adapter[verb]({ ...options, env: account.env });
  for (const other of losers) {
    report.warnings.push(
      `${nameOf(other, other.adapter.displayName)} in ${await directoryOf(other)} shares these files, and loses the integration too. To bring it back: ${commandFor(other, "install")}`,
    );
  }
  if (options.dryRun || account.adapter.screenOnly) return report;
  await record(verb, account).catch(({ message }: Error) => {
    report.warnings.push(`Other commands will not know of this directory: ${message}.`);
  });
  return report;
}

/** The accounts whose integration lives in a file that this one's does, through a link. */
async function sharingFiles(account: Account, others: readonly Account[]): Promise<Account[]> {
  const filesOf = async ({ adapter, env }: Account): Promise<string[]> => {
    const report = await adapter.uninstall({ env, dryRun: true }).catch(() => undefined);
    const touched = report?.files.filter(({ before, after }) => before !== after) ?? [];
    return touched.map(({ path }) => realpathSync(path));
  };
  const sharing: Account[] = [];
  for (const other of others.filter(({ adapter }) => adapter === account.adapter)) {
    if ((await directoryOf(other)) === (await directoryOf(account))) continue;
    const [own, theirs] = [await filesOf(account), await filesOf(other)];
    if (theirs.some((file) => own.includes(file))) sharing.push(other);
  }
  return sharing;
}

async function record(verb: Verb, { adapter, env = process.env }: Account): Promise<void> {
  const { configDir, configDirVariable: variable } = await adapter.detect({ env });
  if (variable === undefined) return;
  const directoryWith = async (value: string): Promise<string> =>
    directoryOf({ adapter, env: { ...env, [variable]: value } });
  // A relative path must lead to the same directory from anywhere.
  const given = env[variable] ?? "";
  const value =
    isAbsolute(given) || (await directoryWith(resolve(given))) === configDir
      ? resolve(given)
      : given;
  const isThis = (each: RecordedInstall): boolean =>
    each.agent === adapter.id && each.variable === variable && each.value === value;
  await withInstalls((installs) => [
    ...installs.filter((each) => !isThis(each)),
    ...(verb === "install" ? [{ agent: adapter.id, variable, value }] : []),
  ]);
}
