import { directoryOf, withList } from "../../added/list.js";
import { loadRecords } from "../../added/load.js";
import { colors } from "../../output/colors.js";
import { complain } from "../../output/failure.js";
import { printJson } from "../../output/json.js";
import { printable } from "../../output/printable.js";
import { formatTable } from "../../output/table.js";
import { builtInAdapters } from "../../registry.js";

/** One item of `nagi adapter list --json`. */
interface Row {
  id: string;
  state: "built-in" | "added" | "skipped";
  name?: string;
  /** The integration version. */
  version?: number;
  package?: string;
  packageVersion?: string;
  path?: string;
  reason?: string;
}

export async function list({ json }: { json?: boolean }): Promise<void> {
  const added = await loadRecords(await withList(), builtInAdapters, complain);
  const rows: Row[] = [
    ...builtInAdapters.map(
      ({ id, displayName, version }): Row => ({
        id,
        state: "built-in",
        name: displayName,
        version,
      }),
    ),
    ...added.map(
      ({ record, adapter, packageVersion, fault }): Row => ({
        id: record.id,
        state: adapter ? "added" : "skipped",
        name: adapter?.displayName,
        version: adapter?.version,
        package: record.package,
        packageVersion,
        path: directoryOf(record),
        reason: fault,
      }),
    ),
  ];
  if (json) return printJson(rows, 2);

  const paints = { "built-in": colors.dim, added: colors.green, skipped: colors.red };
  const cells = rows.map((row) => [
    row.id,
    row.name ?? "",
    { text: row.state, paint: paints[row.state] },
    [row.package, row.packageVersion].join(" "),
  ]);
  process.stdout.write(formatTable(["ID", "AGENT", "STATE", "PACKAGE"], cells));
  for (const { id, path, reason } of rows) {
    if (reason) console.log(`\n${printable(`${id} (${path}) is skipped: ${reason}.`)}`);
  }
}
