import { statSync } from "node:fs";
import { join } from "node:path";
import type { AdapterContext, IntegrationAdapter, UninstallContext } from "../adapter.js";
import { requireAgentVersion } from "../agent-version.js";
import type { Integration, ScreenOnlyDefinition } from "../definition.js";
import { warnOfFaults } from "../doctor/check.js";
import { IntegrationError } from "../errors.js";
import type { ChangeReport } from "../schemas/results.js";
import { type ConfigLocation, variablesOf } from "./config-dir.js";
import { readStatus } from "./status.js";
import { type PlanOptions, type PlanResult, runPlan } from "./writer.js";

type Methods = Pick<IntegrationAdapter, "install" | "uninstall" | "status" | "diagnose">;
type Locate = (context?: AdapterContext) => ConfigLocation;

export function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function asReport(result: PlanResult): ChangeReport {
  return { ...result, changed: result.files.some(({ before, after }) => before !== after) };
}

function planOptions(
  location: ConfigLocation,
  { dryRun, ignoreReadOnly }: UninstallContext,
): PlanOptions {
  const variables = variablesOf(location);
  return { dir: location.dir, variables, dryRun, ignoreReadOnly, showDeclarations: true };
}

function requireDirectory(
  { id, displayName, configDir }: Integration,
  location: ConfigLocation,
): void {
  const required = join(location.dir, configDir.requires ?? "");
  if (configDir.create || isDirectory(required)) return;
  const first = isDirectory(location.dir) ? "" : `Install and start ${displayName} first, or `;
  throw new IntegrationError(`${id} directory not found at ${required}`, {
    file: required,
    fix: `${first}${first ? "pass" : "Pass"} createDir: true to create it.`,
  });
}

/** The methods that act on an agent's hook or plugin. */
export function integrationMethods(integration: Integration, locationOf: Locate): Methods {
  const { changes, installation } = integration;
  return {
    async install({ createDir, ...context } = {}): Promise<ChangeReport> {
      const location = locationOf(context);
      if (!createDir) requireDirectory(integration, location);
      const { agentVersion, warning } = await requireAgentVersion(integration, location);
      const report = asReport(
        await runPlan({ ...planOptions(location, context), createDir: true }, (plan) => {
          if (warning) plan.warn(warning);
          for (const change of changes) change.install(plan, { ...installation, agentVersion });
          warnOfFaults(integration.checks ?? [], plan, location);
        }),
      );
      if (report.changed && integration.afterInstall) report.notes.push(integration.afterInstall);
      return report;
    },

    async uninstall(context = {}): Promise<ChangeReport> {
      return asReport(
        await runPlan(planOptions(locationOf(context), context), (plan) => {
          for (const change of changes.toReversed()) change.uninstall(plan, installation);
        }),
      );
    },

    status: async (context) => readStatus(integration, locationOf(context)),

    async diagnose(context): ReturnType<IntegrationAdapter["diagnose"]> {
      const { diagnose } = await import("../doctor/diagnose.js");
      return diagnose(integration, locationOf(context));
    },
  };
}

/** The same for an agent that has neither. Its integration is current, since installing changes nothing. */
export function screenOnlyMethods(
  definition: ScreenOnlyDefinition,
  version: number,
  locationOf: Locate,
): Methods {
  const unchanged = async (): Promise<ChangeReport> => ({
    changed: false,
    files: [],
    warnings: [],
    notes: [],
  });
  return {
    install: unchanged,
    uninstall: unchanged,
    status: async (context) => ({
      state: "current",
      screenOnly: true,
      path: locationOf(context).dir,
      version,
      warnings: [],
    }),
    async diagnose(context): ReturnType<IntegrationAdapter["diagnose"]> {
      const { diagnoseScreenOnly } = await import("../doctor/diagnose.js");
      return diagnoseScreenOnly(definition, locationOf(context));
    },
  };
}
