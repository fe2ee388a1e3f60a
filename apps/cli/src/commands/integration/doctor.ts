import type { Finding, IntegrationAdapter } from "@nagi/core";
import { colors } from "../../output/colors.js";
import { printJson } from "../../output/json.js";
import { printable } from "../../output/printable.js";
import { loadAdapters } from "../../registry.js";
import {
  type Account,
  commandFor,
  directoryOf,
  distinct,
  namedAccounts,
  nameOf,
  otherAccounts,
} from "./accounts.js";
import { isInstalled } from "./describe.js";
import { checkHost } from "./host-checks.js";
import { readOverview } from "./overview.js";

interface DoctorOptions {
  json?: boolean;
  profile?: string;
  session?: string;
}

/** One agent in the JSON output. */
interface Diagnosis {
  id: string;
  profile?: string;
  configDir?: string;
  findings: Finding[];
  /** Its further accounts. */
  accounts?: Diagnosis[];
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

/** The agents that are on PATH or have an integration. */
async function inUse(adapters: readonly IntegrationAdapter[]): Promise<Account[]> {
  const accounts = adapters.map((adapter) => ({ adapter }));
  const rows = await Promise.all(accounts.map(readOverview));
  return accounts.filter((_, index) => rows[index]?.found || isInstalled(rows[index]));
}

async function chooseAccounts(
  ids: string[],
  profile: string | undefined,
  adapters: readonly IntegrationAdapter[],
): Promise<Account[]> {
  const named = await namedAccounts(ids, profile, adapters);
  if (profile !== undefined) return named;
  // The `config` check names a faulty profile.
  const others = await otherAccounts(adapters, () => undefined);
  return distinct([
    ...(ids.length > 0 ? named : await inUse(adapters)),
    ...others.filter(({ adapter }) => ids.length === 0 || ids.includes(adapter.id)),
  ]);
}

/** An adapter words its fixes for the account that the shell selects. */
async function diagnose(account: Account): Promise<Finding[]> {
  const { adapter, env } = account;
  const command = (): string => commandFor(account, "install");
  return (await adapter.diagnose({ env })).map((finding) => ({
    ...finding,
    fix: finding.fix?.replace(`nagi integration install ${adapter.id}`, command),
  }));
}

export async function doctor(
  ids: string[],
  { json, profile, session }: DoctorOptions,
): Promise<void> {
  const adapters = await loadAdapters();
  const chosen = await chooseAccounts(ids, profile, adapters);
  const named = ids.length > 0 || profile !== undefined;
  const host = await checkHost(
    session,
    adapters,
    named ? chosen.map(({ adapter }) => adapter.id) : undefined,
  );
  if (!json) printSection("nagi", host);
  const integrations: Diagnosis[] = [];
  const all = [...host];
  // One at a time: each starts its agent, and a dozen at once would time each other out.
  for (const account of chosen) {
    const { id, displayName } = account.adapter;
    const findings = await diagnose(account);
    all.push(...findings);
    const configDir = account.env && (await directoryOf(account));
    const diagnosis = { id, profile: account.profile, configDir, findings };
    const first = integrations.find((each) => each.id === id);
    if (first) first.accounts = [...(first.accounts ?? []), diagnosis];
    else integrations.push(diagnosis);
    if (!json) printSection(`${nameOf(account)} (${displayName})`, findings);
  }

  const broken = all.filter(({ level }) => level === "error").length;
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
