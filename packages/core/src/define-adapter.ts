import { statSync } from "node:fs";
import { join } from "node:path";
import type {
  AdapterContext,
  Authority,
  ChangeReport,
  IntegrationAdapter,
  Probe,
  ProcessFacts,
  RestoreFacts,
  SessionReference,
  UninstallContext,
} from "./adapter.js";
import { type AgentVersionFacts, findExecutable, requireAgentVersion } from "./agent-version.js";
import { type Check, warnOfFaults } from "./doctor/check.js";
import { IntegrationError } from "./errors.js";
import { shortForm } from "./flags.js";
import type { EventTable } from "./hook/event-table.js";
import { type ConfigDir, type Place, resolvePlace, variablesOf } from "./install/config-dir.js";
import type { OwnedFile } from "./install/owned-file.js";
import type { Change, Installation } from "./install/plan.js";
import { readStatus } from "./install/status.js";
import { type PlanOptions, type PlanResult, runPlan } from "./install/writer.js";
import { classifyScreen } from "./screen/classify.js";
import type { ScreenRule } from "./screen/rule.js";
import { assertResumable } from "./session-reference.js";
import type { StatusFileFacts } from "./status-file.js";

/** The facts about one agent. Install, uninstall, status, dry run and doctor all derive from them. */
export interface AdapterDefinition {
  /** Lower-case letters, digits and `-`. Users type it. */
  id: string;
  displayName: string;
  /** Other labels that reports may use for this agent. */
  aliases?: readonly string[];
  /** The `version` of the adapter's package.json. Its major is the integration version. */
  packageVersion: string;
  authority: Authority;
  process: ProcessFacts;
  configDir: ConfigDir;
  /** Set when old releases of the agent cannot run the integration. */
  agentVersion?: AgentVersionFacts;
  /**
   * Applied in order on install, and undone in reverse on uninstall.
   * The first is the hook or plugin whose marker `status` reads.
   */
  changes: readonly [OwnedFile, ...Change[]];
  screen?: readonly ScreenRule[];
  statusFile?: StatusFileFacts;
  /**
   * The argument list that reopens a session. `reference` is its id or, with
   * `restore.prefer: "path"`, its path where one is known; it never starts with `-`.
   */
  resumeCommand(reference: string): string[];
  /**
   * Defaults: the integration version as the minimum, no flags, the id preferred.
   * The variables that move the config directory are always kept.
   */
  restore?: Partial<RestoreFacts>;
  /** Traps in the agent's own settings. Install and status warn of them; doctor fails on them. */
  checks?: readonly Check[];
  /** What to tell the user after an install that changed something. */
  afterInstall?: string;
  /** What the integration cannot do. Doctor lists these. */
  limits?: readonly string[];
  /** How doctor fires a sample event. A `hookScript` brings its own. */
  probe?: Probe;
}

/** A definition, with what follows from it. */
export interface Integration extends AdapterDefinition {
  installation: Installation;
}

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

function planOptions(place: Place, { dryRun, ignoreReadOnly }: UninstallContext): PlanOptions {
  const variables = variablesOf(place);
  return { dir: place.dir, variables, dryRun, ignoreReadOnly, showDeclarations: true };
}

function requireDirectory({ id, displayName, configDir }: Integration, place: Place): void {
  const required = join(place.dir, configDir.requires ?? "");
  if (configDir.create || isDirectory(required)) return;
  const first = isDirectory(place.dir) ? "" : `Install and start ${displayName} first, or `;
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
  const placeOf = (context: AdapterContext = {}): Place => resolvePlace(configDir, context);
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
    statusFile: definition.statusFile,
    events,
    hookRunner: changes[0].runner,

    async detect(context): ReturnType<IntegrationAdapter["detect"]> {
      const place = placeOf(context);
      const executable = findExecutable(definition.process, place.env);
      return {
        found: executable !== undefined,
        executable,
        configDir: place.dir,
        configDirExists: isDirectory(join(place.dir, configDir.requires ?? "")),
        configDirVariable: place.override,
      };
    },

    async install({ createDir, ...context } = {}): Promise<ChangeReport> {
      const place = placeOf(context);
      if (!createDir) requireDirectory(integration, place);
      const { agentVersion, warning } = await requireAgentVersion(integration, place);
      const report = asReport(
        await runPlan({ ...planOptions(place, context), createDir: true }, (plan) => {
          if (warning) plan.warn(warning);
          for (const change of changes) change.install(plan, { ...installation, agentVersion });
          warnOfFaults(definition.checks ?? [], plan, place);
        }),
      );
      if (report.changed && definition.afterInstall) report.notes.push(definition.afterInstall);
      return report;
    },

    async uninstall(context = {}): Promise<ChangeReport> {
      return asReport(
        await runPlan(planOptions(placeOf(context), context), (plan) => {
          for (const change of changes.toReversed()) change.uninstall(plan, installation);
        }),
      );
    },

    status: async (context) => readStatus(integration, placeOf(context)),

    async diagnose(context): ReturnType<IntegrationAdapter["diagnose"]> {
      const { diagnose } = await import("./doctor/diagnose.js");
      return diagnose(integration, placeOf(context));
    },

    resumeCommand(session: SessionReference): string[] {
      const reference = (restore.prefer === "path" && session.path) || session.id;
      assertResumable(reference, displayName);
      return definition.resumeCommand(reference);
    },

    classifyScreen: (screen) => classifyScreen(rules, screen),
  };
}
