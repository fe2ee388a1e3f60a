import { join } from "node:path";
import type { AdapterContext, IntegrationAdapter, SessionReference } from "./adapter.js";
import { findExecutable } from "./agent-version.js";
import { assertResumable } from "./assert-resumable.js";
import type { AdapterDefinition, ScreenOnlyDefinition } from "./definition.js";
import { IntegrationError } from "./errors.js";
import { assertWorkable } from "./faults/definition.js";
import { shortForm } from "./flags.js";
import { type ConfigLocation, resolveLocation } from "./install/config-dir.js";
import { integrationMethods, isDirectory, screenOnlyMethods } from "./install/methods.js";
import type { RestoreFacts } from "./schemas/restore.js";
import { classifyScreen } from "./screen/classify.js";
import { readTopics } from "./transcript/read-topics.js";
import { readTurns } from "./transcript/read-turns.js";

/**
 * Builds an adapter from facts. This package's README lists the fields.
 * @throws TypeError, with the reason, for facts that cannot work together.
 */
export function defineAdapter(
  definition: AdapterDefinition | ScreenOnlyDefinition,
): IntegrationAdapter {
  const { id, displayName, configDir = { default: "~" } } = definition;
  const version = Number.parseInt(definition.packageVersion, 10);
  const installation = { id, displayName, version };
  assertWorkable(definition, installation);
  const restore: RestoreFacts = {
    minimumVersion: version,
    keepFlags: shortForm(definition.restore?.flags ?? []),
    prefer: "id",
    ...definition.restore,
    keepEnv: [...Object.keys(configDir.overrides ?? {}), ...(definition.restore?.keepEnv ?? [])],
  };
  const locationOf = (context: AdapterContext = {}): ConfigLocation =>
    resolveLocation(configDir, context);
  const integration =
    "screenOnly" in definition
      ? {
          authority: "session" as const,
          screenOnly: true,
          ...screenOnlyMethods(definition, version, locationOf),
        }
      : {
          authority: definition.authority,
          daemon: definition.daemon,
          events: definition.changes[0].events,
          hookRunner: definition.changes[0].runner,
          ...integrationMethods({ ...definition, installation }, locationOf),
        };
  const rules = definition.screen ?? [];

  return {
    id,
    displayName,
    aliases: definition.aliases ?? [],
    version,
    process: definition.process,
    restore,
    screen: definition.screen,
    input: definition.input,
    statusFile: definition.statusFile,
    ...integration,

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

    resumeCommand(given: SessionReference | string): string[] {
      if (!definition.resumeCommand) {
        throw new IntegrationError(`Nagi cannot resume a conversation of ${displayName}`, {
          fix: `Start ${definition.process.executables[0]}, and open the conversation there.`,
        });
      }
      const { id, path }: SessionReference =
        typeof given === "string" ? { id: given } : { ...given };
      const reference = (restore.prefer === "path" && path) || id;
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
