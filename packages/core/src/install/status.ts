import { join } from "node:path";
import type { Integration } from "../definition.js";
import { warnOfFaults } from "../doctor/check.js";
import { isIntegrationError } from "../errors.js";
import type { FileOutcome, IntegrationStatus } from "../schemas/results.js";
import { type ConfigLocation, variablesOf } from "./config-dir.js";
import { markedVersion } from "./owned-file.js";
import type { Plan } from "./plan.js";
import { type PlanResult, runPlan } from "./writer.js";

type Verdict = Pick<IntegrationStatus, "state" | "reason" | "warnings">;

/** Runs `build` on the files as they are, and writes nothing. */
export function inspect(
  location: ConfigLocation,
  build: (plan: Plan) => void,
): Promise<PlanResult> {
  const variables = variablesOf(location);
  return runPlan({ dir: location.dir, variables, dryRun: true, ignoreReadOnly: true }, build);
}

const differs = ({ before, after }: FileOutcome): boolean => before !== after;

/** An integration is current when installing it would change nothing. */
async function compareWithInstall(
  { changes, installation }: Integration,
  location: ConfigLocation,
  agentVersion: string | undefined,
): Promise<Verdict> {
  const { files, warnings } = await inspect(location, (plan) => {
    for (const change of changes) change.install(plan, { ...installation, agentVersion });
  });
  const changed = files.filter(differs);
  const config = changed.find(({ owned }) => !owned);
  if (config) return { state: "broken", reason: `not set up in ${config.path}`, warnings };
  const missing = changed.find(({ before }) => before === undefined);
  if (missing) return { state: "broken", reason: `${missing.path} is missing`, warnings };
  if (changed.length === 0) return { state: "current", warnings };
  return { state: "outdated", reason: "edited, or from another release", warnings };
}

async function compare(
  integration: Integration,
  location: ConfigLocation,
  agentVersions: readonly (string | undefined)[],
): Promise<Verdict> {
  const [agentVersion, ...others] = agentVersions;
  const verdict = await compareWithInstall(integration, location, agentVersion);
  return verdict.state === "broken" && others.length > 0
    ? compare(integration, location, others)
    : verdict;
}

/** A later release has its own files and entries, so only their total absence is worth a word. */
async function acceptNewer(
  { changes, installation }: Integration,
  location: ConfigLocation,
): Promise<Verdict> {
  const { files } = await inspect(location, (plan) => {
    for (const change of changes) change.install(plan, installation);
  });
  const removal = await inspect(location, (plan) => {
    for (const change of changes) change.uninstall(plan, installation);
  });
  const config = files.find(({ owned }) => !owned);
  const registered = removal.files.some((file) => !file.owned && differs(file));
  return {
    state: "current",
    warnings: config && !registered ? [`Nothing in ${config.path} runs the installed file.`] : [],
  };
}

/** @param agentVersions The agent's releases whose set-up counts as right. Default: any. */
export async function readStatus(
  integration: Integration,
  location: ConfigLocation,
  agentVersions: readonly (string | undefined)[] = [
    ...(integration.agentVersion?.milestones ?? []),
    undefined,
  ],
): Promise<IntegrationStatus> {
  const { version } = integration.installation;
  const [main] = integration.changes;
  const facts: Pick<IntegrationStatus, "path" | "version" | "installedVersion"> = {
    path: join(location.dir, main.path),
    version,
  };
  try {
    let text: string | undefined;
    await inspect(location, (plan) => {
      text = plan.read(main.path);
    });
    if (text === undefined) return { ...facts, state: "not-installed", warnings: [] };
    const installedVersion = markedVersion(text);
    facts.installedVersion = installedVersion;
    if (installedVersion === undefined || installedVersion < version) {
      return { ...facts, state: "outdated", warnings: [] };
    }
    const verdict =
      installedVersion > version
        ? await acceptNewer(integration, location)
        : await compare(integration, location, agentVersions);
    const traps = await inspect(location, (plan) =>
      warnOfFaults(integration.checks ?? [], plan, location),
    );
    return { ...facts, ...verdict, warnings: [...verdict.warnings, ...traps.warnings] };
  } catch (error) {
    if (!isIntegrationError(error)) throw error;
    return { ...facts, state: "broken", reason: error.message, warnings: [] };
  }
}
