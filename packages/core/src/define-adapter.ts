import { statSync } from "node:fs";
import { join } from "node:path";
import type {
  AdapterContext,
  IntegrationAdapter,
  SessionReference,
  UninstallContext,
} from "./adapter.js";
import { findExecutable, requireAgentVersion } from "./agent-version.js";
import { assertResumable } from "./assert-resumable.js";
import type { AdapterDefinition, Integration } from "./definition.js";
import { warnOfFaults } from "./doctor/check.js";
import { IntegrationError } from "./errors.js";
import { shortForm } from "./flags.js";
import { type ConfigLocation, resolveLocation, variablesOf } from "./install/config-dir.js";
import { readStatus } from "./install/status.js";
import { type PlanOptions, type PlanResult, runPlan } from "./install/writer.js";
import type { EventTable } from "./schemas/events.js";
import type { RestoreFacts } from "./schemas/restore.js";
import type { ChangeReport } from "./schemas/results.js";
import { classifyScreen } from "./screen/classify.js";
import { readTopics } from "./transcript/read-topics.js";
import { readTurns } from "./transcript/read-turns.js";

function isDirectory(path: string): boolean {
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
    fix: `${first}${first ? "pass" : "Pass"} --create-dir to create it.`,
  });
}

/** Builds an adapter from facts. See docs/writing-an-adapter.md for a worked example. */
export function defineAdapter(definition: AdapterDefinition): IntegrationAdapter {
  const { id, displayName, configDir, changes } = definition;
  if (!changes?.length) {
    throw new TypeError(`adapter ${id} has no changes: list its hook script or plugin first`);
  }
  const version = Number.parseInt(definition.packageVersion, 10);
  const installation = { id, displayName, version };
  const integration: Integration = { ...definition, installation };
  const restore: RestoreFacts = {
    minimumVersion: version,
    keepFlags: shortForm(definition.restore?.flags ?? []),
    prefer: "id",
    ...definition.restore,
    keepEnv: [...Object.keys(configDir.overrides ?? {}), ...(definition.restore?.keepEnv ?? [])],
  };
  const locationOf = (context: AdapterContext = {}): ConfigLocation =>
    resolveLocation(configDir, context);
  const events: EventTable | undefined = changes[0].events;
  const rules = definition.screen ?? [];

  return {
    id,
    displayName,
    aliases: definition.aliases ?? [],
    version,
    authority: definition.authority,
    process: definition.process,
    restore,
    screen: definition.screen,
    input: definition.input,
    statusFile: definition.statusFile,
    daemon: definition.daemon,
    events,
    hookRunner: changes[0].runner,

    async detect(context): ReturnType<IntegrationAdapter["detect"]> {
      const location = locationOf(context);
      const executable = findExecutable(definition.process, location.env);
      return {
        found: executable !== undefined,
        executable,
        configDir: location.dir,
        configDirExists: isDirectory(join(location.dir, configDir.requires ?? "")),
        configDirVariable: location.override,
      };
    },

    async install({ createDir, ...context } = {}): Promise<ChangeReport> {
      const location = locationOf(context);
      if (!createDir) requireDirectory(integration, location);
      const { agentVersion, warning } = await requireAgentVersion(integration, location);
      const report = asReport(
        await runPlan({ ...planOptions(location, context), createDir: true }, (plan) => {
          if (warning) plan.warn(warning);
          for (const change of changes) change.install(plan, { ...installation, agentVersion });
          warnOfFaults(definition.checks ?? [], plan, location);
        }),
      );
      if (report.changed && definition.afterInstall) report.notes.push(definition.afterInstall);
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
      const { diagnose } = await import("./doctor/diagnose.js");
      return diagnose(integration, locationOf(context));
    },

    resumeCommand(conversation: SessionReference): string[] {
      const reference = (restore.prefer === "path" && conversation.path) || conversation.id;
      assertResumable(reference, displayName);
      return definition.resumeCommand(reference);
    },

    classifyScreen: (screen) => classifyScreen(rules, screen),

    readTurns: async (request) =>
      definition.transcript && readTurns(definition.transcript, locationOf(request).dir, request),

    readTopics: async (request) =>
      definition.transcript && readTopics(definition.transcript, locationOf(request).dir, request),
  };
}
