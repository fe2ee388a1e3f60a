import type { Finding, IntegrationAdapter } from "@nagi/core";
import { colors } from "../../output/colors.js";
import { printJson } from "../../output/json.js";
import { printable } from "../../output/printable.js";
import { loadAdapters } from "../../registry.js";
import { selectAdapter } from "../../select-adapters.js";
import { checkHost } from "./host-checks.js";
import { readOverview } from "./overview.js";

interface DoctorOptions {
  json?: boolean;
  session?: string;
}

const SYMBOLS: Record<Finding["level"], string> = {
  ok: colors.green("✓"),
  note: colors.dim("·"),
  warning: colors.yellow("!"),
  error: colors.red("✗"),
};

function printSection(title: string, findings: readonly Finding[]): void {
  const width = Math.max(...findings.map(({ check }) => check.length), "registration".length);
  console.log(colors.bold(printable(title)));
  for (const { level, check, message, fix } of findings) {
    console.log(`  ${SYMBOLS[level]} ${printable(check).padEnd(width)}  ${printable(message)}`);
    if (fix) console.log(`${" ".repeat(width + 6)}${colors.cyan(`Fix: ${printable(fix)}`)}`);
  }
  console.log();
}

async function inUse(adapters: readonly IntegrationAdapter[]): Promise<IntegrationAdapter[]> {
  const rows = await Promise.all(adapters.map(readOverview));
  return adapters.filter(
    (_, index) => rows[index]?.found || rows[index]?.state !== "not-installed",
  );
}

export async function doctor(ids: string[], { json, session }: DoctorOptions): Promise<void> {
  const adapters = await loadAdapters();
  const chosen =
    ids.length > 0
      ? [...new Set(ids)].map((id) => selectAdapter(id, adapters))
      : await inUse(adapters);

  const host = await checkHost(session);
  if (!json) printSection("nagi", host);
  const integrations: { id: string; findings: Finding[] }[] = [];
  // One at a time: each starts its agent, and a dozen at once would time each other out.
  for (const adapter of chosen) {
    const findings = await adapter.diagnose();
    integrations.push({ id: adapter.id, findings });
    if (!json) printSection(`${adapter.id} (${adapter.displayName})`, findings);
  }

  const broken = [...host, ...integrations.flatMap(({ findings }) => findings)].filter(
    ({ level }) => level === "error",
  ).length;
  if (json) printJson({ ok: broken === 0, host, integrations }, 2);
  else if (broken > 0) console.log(`${broken} ${broken === 1 ? "problem" : "problems"} found.`);
  else if (chosen.length === 0)
    console.log("No supported agent is on PATH, and no integration is installed.");
  else
    console.log(
      "No problems found. If a state still looks wrong, run `nagi agent explain <pane>`.",
    );
  process.exitCode = broken > 0 ? 1 : 0;
}
