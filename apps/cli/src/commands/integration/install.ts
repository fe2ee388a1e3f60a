import type { ChangeReport, IntegrationAdapter } from "@nagi/core";
import { colors } from "../../output/colors.js";
import { complain, UsageError } from "../../output/failure.js";
import { printable } from "../../output/printable.js";
import { loadAdapters } from "../../registry.js";
import { selectAdapter } from "../../select-adapters.js";
import { describeFailure, describeFiles, type Verb } from "./describe.js";
import { unifiedDiff } from "./diff.js";

interface InstallOptions {
  recommended?: boolean;
  createDir?: boolean;
  dryRun?: boolean;
}

interface UninstallOptions {
  all?: boolean;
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
function printDiff(id: string, report: ChangeReport): void {
  const diff = unifiedDiff(report);
  if (!diff) complain(`${id}: nothing to change`);
  process.stdout.write(
    process.stdout.isTTY ? diff.split("\n").map(paintDiffLine).join("\n") : diff,
  );
}

/** One agent's failure does not stop the others. */
async function changeEach(
  verb: Verb,
  adapters: Iterable<IntegrationAdapter>,
  dryRun: boolean | undefined,
  change: (adapter: IntegrationAdapter) => Promise<ChangeReport>,
): Promise<void> {
  for (const adapter of adapters) {
    const { id } = adapter;
    try {
      const report = await change(adapter);
      if (dryRun) printDiff(id, report);
      else for (const line of describeFiles(verb, id, report)) console.log(printable(line));
      for (const warning of report.warnings) complain(`warning: ${id}: ${warning}`);
      for (const note of report.notes) {
        if (dryRun) complain(`note: ${id}: ${note}`);
        else console.log(printable(`note: ${id}: ${note}`));
      }
    } catch (error) {
      complain(describeFailure(verb, id, error));
      process.exitCode = 1;
    }
  }
}

export async function install(ids: string[], options: InstallOptions): Promise<void> {
  const { recommended, createDir, dryRun } = options;
  if (ids.length === 0 && !recommended) {
    throw new UsageError("Name an agent to install for, or pass --recommended for those on PATH.");
  }
  const adapters = await loadAdapters();
  const named = ids.map((id) => selectAdapter(id, adapters));
  const found: IntegrationAdapter[] = [];
  for (const adapter of recommended ? adapters : []) {
    if ((await adapter.detect()).found) found.push(adapter);
  }
  if (recommended && found.length === 0) {
    complain("No supported agent was found on PATH. `nagi integration status` lists them all.");
  }
  await changeEach("install", new Set([...named, ...found]), dryRun, (adapter) =>
    adapter.install({ dryRun, createDir: createDir || found.includes(adapter) }),
  );
}

export async function uninstall(ids: string[], { all, dryRun }: UninstallOptions): Promise<void> {
  if (ids.length === 0 && !all)
    throw new UsageError("Name an agent to uninstall from, or pass --all.");
  const adapters = await loadAdapters();
  const named = ids.map((id) => selectAdapter(id, adapters));
  await changeEach("uninstall", new Set(all ? adapters : named), dryRun, (adapter) =>
    adapter.uninstall({ dryRun }),
  );
}
