import type { ChangeReport } from "@nagi/core";
import { colors } from "../../output/colors.js";
import { complain, UsageError } from "../../output/failure.js";
import { printable } from "../../output/printable.js";
import { loadAdapters } from "../../registry.js";
import {
  type Account,
  distinct,
  everyAccount,
  namedAccounts,
  nameOf,
  otherAccounts,
} from "./accounts.js";
import { changeAccount } from "./change.js";
import { describeFailure, describeFiles, type Verb } from "./describe.js";
import { unifiedDiff } from "./diff.js";

interface InstallOptions {
  recommended?: boolean;
  createDir?: boolean;
  profile?: string;
  dryRun?: boolean;
}

interface UninstallOptions {
  all?: boolean;
  profile?: string;
  dryRun?: boolean;
}

function paintDiffLine(line: string): string {
  const text = line.replace(/\r$/, "").split("\t").map(printable).join("\t");
  if (/^(\+\+\+|---) /.test(text)) return colors.bold(text);
  if (text.startsWith("@@")) return colors.cyan(text);
  if (text.startsWith("+")) return colors.green(text);
  return text.startsWith("-") ? colors.red(text) : text;
}

/** Standard output holds the diff alone, byte for byte when piped, so that `patch` can read it. */
function printDiff(name: string, report: ChangeReport): void {
  const diff = unifiedDiff(report);
  if (!diff) complain(`${name}: nothing to change`);
  process.stdout.write(
    process.stdout.isTTY ? diff.split("\n").map(paintDiffLine).join("\n") : diff,
  );
}

/** One account's failure does not stop the others. */
async function changeEach(
  verb: Verb,
  accounts: readonly Account[],
  { dryRun, all }: InstallOptions & UninstallOptions,
  change: (account: Account, ignoreReadOnly?: boolean) => Promise<ChangeReport>,
): Promise<void> {
  let changed = false;
  for (const account of await distinct(accounts)) {
    const { id } = account.adapter;
    const name = nameOf(account);
    if (account.adapter.screenOnly) {
      const say = dryRun ? complain : console.log;
      if (!all) say(printable(`${name}: nothing to ${verb}, since Nagi only reads its screen`));
      continue;
    }
    try {
      const report = await change(account);
      changed ||= report.changed;
      // With every agent, most have nothing to remove.
      if (all && !report.changed) continue;
      if (dryRun) printDiff(name, report);
      else for (const line of describeFiles(verb, id, report, all)) console.log(printable(line));
      for (const warning of report.warnings) complain(`warning: ${name}: ${warning}`);
      for (const note of report.notes) {
        if (dryRun) complain(`note: ${name}: ${note}`);
        else console.log(printable(`note: ${name}: ${note}`));
      }
    } catch (error) {
      // The diff for a read-only file is what its source needs.
      const refused = dryRun && (await change(account, true).catch(() => undefined));
      if (refused) printDiff(name, refused);
      complain(describeFailure(verb, name, error));
      process.exitCode = 1;
    }
  }
  if (all && !changed && !process.exitCode) complain("No integration is installed.");
}

export async function install(ids: string[], options: InstallOptions): Promise<void> {
  const { recommended, profile, createDir, dryRun } = options;
  if (ids.length === 0 && !recommended && profile === undefined) {
    throw new UsageError("Name an agent to install for, or pass --recommended for those on PATH.");
  }
  const adapters = await loadAdapters();
  const named = await namedAccounts(ids, profile, adapters);
  const found: Account[] = [];
  for (const adapter of recommended ? adapters : []) {
    if ((await adapter.detect()).found) found.push({ adapter });
  }
  if (recommended) found.push(...(await otherAccounts(adapters)));
  if (recommended && found.length === 0) {
    complain("No supported agent was found on PATH. `nagi integration status` lists them all.");
  }
  const isFound = ({ adapter }: Account): boolean => found.some((each) => each.adapter === adapter);
  await changeEach("install", [...named, ...found], options, (account, ignoreReadOnly) =>
    changeAccount("install", account, {
      dryRun,
      ignoreReadOnly,
      createDir: createDir || isFound(account),
    }),
  );
}

export async function uninstall(ids: string[], options: UninstallOptions): Promise<void> {
  const { all, profile, dryRun } = options;
  if (ids.length === 0 && !all && profile === undefined) {
    throw new UsageError("Name an agent to uninstall from, or pass --all.");
  }
  const adapters = await loadAdapters();
  const named = await namedAccounts(ids, profile, adapters);
  const every = await everyAccount(adapters);
  await changeEach("uninstall", all ? every : named, options, async (account, ignoreReadOnly) =>
    changeAccount(
      "uninstall",
      account,
      { dryRun, ignoreReadOnly },
      all ? [] : await distinct(every),
    ),
  );
}
