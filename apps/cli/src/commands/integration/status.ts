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

export async function status({ outdatedOnly, json }: StatusOptions): Promise<void> {
  const all = await Promise.all((await loadAdapters()).map(readOverview));
  const stale = all.filter(({ state }) => state === "outdated" || state === "broken");
  if (json) {
    printJson(outdatedOnly ? stale : all, 2);
  } else if (outdatedOnly) {
    // Made for shell start-up files: silent when all is well.
    const ids = stale.map(({ id }) => id).join(" ");
    if (ids)
      complain(`Some integrations are outdated or broken. Run: nagi integration install ${ids}`);
  } else {
    if (process.stdout.isTTY) await printTable(all);
    else
      console.log(
        all.map((row) => printable(`${row.id}: ${describeState(row)} (${row.path})`)).join("\n"),
      );
    for (const { id, warnings } of all) {
      for (const warning of warnings) complain(`warning: ${id}: ${warning}`);
    }
  }
}
