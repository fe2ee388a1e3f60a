import type { IntegrationAdapter, IntegrationStatus } from "@nagi/core";
import { complain } from "../../output/failure.js";
import { printJson } from "../../output/json.js";
import { printable } from "../../output/printable.js";
import { loadAdapters } from "../../registry.js";
import { describeState } from "./describe.js";
import { type Overview, readOverview } from "./overview.js";

interface StatusOptions {
  outdatedOnly?: boolean;
  json?: boolean;
}

type Row = IntegrationStatus & { id: string };

/** Quicker than an overview, which also searches PATH. */
async function readStatus(adapter: IntegrationAdapter): Promise<Row> {
  return { id: adapter.id, ...(await adapter.status()) };
}

function printWarnings(rows: readonly Row[]): void {
  for (const { id, warnings } of rows) {
    for (const warning of warnings) complain(`warning: ${id}: ${warning}`);
  }
}

async function printTable(rows: readonly Overview[]): Promise<void> {
  const { colors } = await import("../../output/colors.js");
  const { formatTable } = await import("../../output/table.js");
  const paints = {
    current: colors.green,
    outdated: colors.yellow,
    broken: colors.red,
    "not-installed": colors.dim,
  };
  const cells = rows.map((row) => [
    row.id,
    row.authority,
    row.found ? "yes" : { text: "no", paint: colors.dim },
    // A reason names a file, which is too long for a column.
    { text: row.reason ? row.state : describeState(row), paint: paints[row.state] },
    row.next ?? "",
  ]);
  process.stdout.write(formatTable(["AGENT", "AUTHORITY", "ON PATH", "STATUS", "NEXT"], cells));
  const reasons = rows.filter(({ reason }) => reason).map(({ id, reason }) => `${id}: ${reason}`);
  if (reasons.length > 0) console.log(`\n${reasons.map(printable).join("\n")}`);
}

function isStale({ state }: IntegrationStatus): boolean {
  return state === "outdated" || state === "broken";
}

export async function status({ outdatedOnly, json }: StatusOptions): Promise<void> {
  const adapters = await loadAdapters();
  if (json) {
    const all = await Promise.all(adapters.map(readOverview));
    printJson(outdatedOnly ? all.filter(isStale) : all, 2);
  } else if (outdatedOnly) {
    // Made for shell start-up files: silent when all is well.
    const stale = (await Promise.all(adapters.map(readStatus))).filter(isStale);
    const ids = stale.map(({ id }) => id).join(" ");
    if (ids)
      complain(`Some integrations are outdated or broken. Run: nagi integration install ${ids}`);
  } else if (process.stdout.isTTY) {
    const all = await Promise.all(adapters.map(readOverview));
    await printTable(all);
    printWarnings(all);
  } else {
    const all = await Promise.all(adapters.map(readStatus));
    const lines = all.map((row) => printable(`${row.id}: ${describeState(row)} (${row.path})`));
    process.stdout.write(`${lines.join("\n")}\n`);
    printWarnings(all);
  }
}
