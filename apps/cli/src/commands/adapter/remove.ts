import { type IntegrationAdapter, isIntegrationError } from "@nagi/core";
import { withList } from "../../added/list.js";
import { loadRecords } from "../../added/load.js";
import { CliError, complain } from "../../output/failure.js";
import { printable } from "../../output/printable.js";
import { builtInAdapters } from "../../registry.js";
import { describeFailure, describeFiles } from "../integration/describe.js";
import { discard } from "./add.js";
import { reloadServers } from "./reload.js";

/** Returns why the adapter could not do it. A fault that the user can mend stops the removal. */
async function uninstall(adapter: IntegrationAdapter): Promise<string | undefined> {
  try {
    const report = await adapter.uninstall();
    const lines = report.changed ? describeFiles("uninstall", adapter.id, report) : [];
    for (const line of lines) console.log(printable(line));
    return undefined;
  } catch (error) {
    if (!isIntegrationError(error)) return (error as Error).message;
    throw new CliError(
      `${describeFailure("uninstall", adapter.id, error)}\nTo remove only the adapter, pass --keep-integration.`,
    );
  }
}

export async function remove(name: string, options: { keepIntegration?: boolean }): Promise<void> {
  const records = await withList();
  const record = records.find(({ id }) => id === name) ?? records.find((r) => r.package === name);
  if (!record) {
    throw new CliError(
      builtInAdapters.some(({ id }) => id === name)
        ? `${name} is built in. To take its hook or plugin out, run: nagi integration uninstall ${name}`
        : `No adapter ${JSON.stringify(name)} was added. \`nagi adapter list\` shows them all.`,
    );
  }
  if (!options.keepIntegration) {
    // One that clashes is not run: the files at its paths may be the built-in adapter's by now.
    const [loaded] = await loadRecords([record], builtInAdapters, complain);
    const fault = loaded?.adapter ? await uninstall(loaded.adapter) : loaded?.fault;
    if (fault) complain(`warning: whatever ${record.id} installed stays in place: ${fault}`);
  }
  await withList((current) => current.filter((other) => other.package !== record.package));
  await discard(record);
  console.log(printable(`Removed ${record.id} (${record.package}).`));
  await reloadServers();
}
