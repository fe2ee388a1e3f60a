import type { IntegrationStatus } from "@nagi/core";
import { complain } from "../../output/failure.js";
import { printJson } from "../../output/json.js";
import { printable } from "../../output/printable.js";
import { loadAdapters } from "../../registry.js";
import { type Account, commandFor, namedAccounts, nameOf, otherAccounts } from "./accounts.js";
import { describeState, stateFrom } from "./describe.js";
import { type Overview, readOverview } from "./overview.js";

interface StatusOptions {
  outdatedOnly?: boolean;
  profile?: string;
  json?: boolean;
}

type Row = IntegrationStatus & { account: Account };

/** Quicker than an overview, which also searches PATH. */
async function readStatus(account: Account): Promise<Row> {
  return { account, ...(await account.adapter.status({ env: account.env })) };
}

function printWarnings(rows: readonly Row[]): void {
  for (const { account, warnings } of rows) {
    for (const warning of warnings) complain(`warning: ${nameOf(account)}: ${warning}`);
  }
}

async function printTable(rows: readonly (Overview & Row)[]): Promise<void> {
  const { colors } = await import("../../output/colors.js");
  const { formatTable } = await import("../../output/table.js");
  const paints = {
    current: colors.green,
    outdated: colors.yellow,
    broken: colors.red,
    "not-installed": colors.dim,
  };
  const cells = rows.map((row) => [
    nameOf(row.account),
    stateFrom(row),
    row.found ? "yes" : { text: "no", paint: colors.dim },
    // A reason names a file, which is too long for a column.
    {
      text: row.reason ? row.state : describeState(row),
      paint: row.screenOnly ? colors.dim : paints[row.state],
    },
    row.next ?? "",
  ]);
  process.stdout.write(formatTable(["AGENT", "STATE FROM", "ON PATH", "STATUS", "NEXT"], cells));
  const reasons = rows
    .filter(({ reason }) => reason)
    .map(({ account, reason }) => `${nameOf(account)}: ${reason}`);
  if (reasons.length > 0) console.log(`\n${reasons.map(printable).join("\n")}`);
}

function isStale({ state }: IntegrationStatus): boolean {
  return state === "outdated" || state === "broken";
}

/** Each agent has one row, as this shell selects it, and its other accounts stand in that row. */
async function printRows(
  main: readonly Account[],
  others: readonly Account[],
  outdatedOnly = false,
): Promise<void> {
  const otherRows = (await Promise.all(others.map(readOverview))).filter(
    (row) => !outdatedOnly || isStale(row),
  );
  const rows = (await Promise.all(main.map(readOverview))).map((row) => {
    const accounts = otherRows.filter(({ id }) => id === row.id);
    return { ...row, accounts: accounts.length > 0 ? accounts : undefined };
  });
  printJson(
    rows.filter((row) => !outdatedOnly || isStale(row) || row.accounts),
    2,
  );
}

/** Made for shell start-up files: silent when all is well. */
async function printOutdated(accounts: readonly Account[]): Promise<void> {
  const stale = (await Promise.all(accounts.map(readStatus)))
    .filter(isStale)
    .map(({ account }) => account);
  const ids = stale.filter(({ env }) => !env).map(({ adapter }) => adapter.id);
  const commands = [
    ...(ids.length > 0 ? [`nagi integration install ${ids.join(" ")}`] : []),
    ...stale.filter(({ env }) => env).map((account) => commandFor(account, "install")),
  ];
  if (commands.length > 0) {
    complain(`Some integrations are outdated or broken. Run: ${commands.join("; ")}`);
  }
}

export async function status({ outdatedOnly, profile, json }: StatusOptions): Promise<void> {
  const adapters = await loadAdapters();
  const main = await namedAccounts(
    profile === undefined ? adapters.map(({ id }) => id) : [],
    profile,
    adapters,
  );
  const others = profile === undefined ? await otherAccounts(adapters) : [];
  const accounts = [...main, ...others];
  if (json) return printRows(main, others, outdatedOnly);
  if (outdatedOnly) return printOutdated(accounts);
  if (process.stdout.isTTY) {
    const all = await Promise.all(
      accounts.map(async (account) => ({ account, ...(await readOverview(account)) })),
    );
    await printTable(all);
    printWarnings(all);
  } else {
    const all = await Promise.all(accounts.map(readStatus));
    const lines = all.map((row) =>
      printable(
        `${nameOf(row.account)}: ${describeState(row)} (${row.screenOnly ? "screen rules only" : row.path})`,
      ),
    );
    process.stdout.write(`${lines.join("\n")}\n`);
    printWarnings(all);
  }
}
