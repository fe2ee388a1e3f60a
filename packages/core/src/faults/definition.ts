// These checks are about sense, and cheap, since every adapter runs them as it is imported.
// The schemas check the form of an added adapter's facts.
import type { AdapterDefinition, ScreenOnlyDefinition } from "../definition.js";
import type { Installation } from "../install/plan.js";
import { ID_PATTERN, ID_RULE } from "../schemas/names.js";
import { changeFaults } from "./changes.js";
import { tableFaults } from "./table.js";

type Definition = AdapterDefinition | ScreenOnlyDefinition;

const NEEDS_INTEGRATION = ["changes", "authority", "checks", "probe", "agentVersion"];

/** @throws TypeError with the first reason why an adapter could not work. */
export function assertWorkable(definition: Definition, installation: Installation): void {
  const [fault] = faultsOf(definition, installation);
  if (fault) throw new TypeError(`adapter ${definition.id} ${fault}`);
}

function* faultsOf(definition: Definition, installation: Installation): Generator<string> {
  const { id, displayName, process, configDir, restore, transcript } = definition;
  const { version } = installation;
  if ("screenOnly" in definition) yield* screenOnlyFaults(definition);
  else yield* integrationFaults(definition, installation);

  if (!ID_PATTERN.test(id ?? "")) yield `needs an \`id\` of ${ID_RULE}`;
  if (!displayName) yield "has no `displayName`";
  if (!(version >= 0)) yield 'needs a `packageVersion` such as "1.0.0"';
  if (!process?.executables?.[0]) yield "names no command in `process.executables`";
  if (configDir && !/^(~$|~?\/)/.test(configDir.default))
    yield 'needs a `configDir.default` that starts with "~/"';
  if ((restore?.minimumVersion ?? 0) > version)
    yield `would refuse every resume: \`restore.minimumVersion\` is above its own version, ${version}`;
  if (transcript?.path !== undefined && !transcript.path.includes("{id"))
    yield "needs {id} in `transcript.path`, to tell one conversation's file from another's";
}

function* screenOnlyFaults(definition: ScreenOnlyDefinition): Generator<string> {
  const extra = NEEDS_INTEGRATION.find((key) => key in definition);
  if (extra) yield `has \`screenOnly\` and \`${extra}\`: leave one of them out`;
  if (!definition.screen?.length) yield "has `screenOnly` but no rules in `screen`";
}

function* integrationFaults(
  definition: AdapterDefinition,
  installation: Installation,
): Generator<string> {
  const { changes, authority, transcript } = definition;
  if (!changes?.length)
    yield "has no changes: list its hook script or plugin first, or use `screenOnly`";
  if (authority !== "session" && authority !== "lifecycle")
    yield 'needs an `authority`: "session" or "lifecycle"';
  if (!definition.configDir) yield "has no `configDir` to install into";
  if (typeof definition.resumeCommand !== "function") yield "has no `resumeCommand`";
  yield* changeFaults({ ...definition, installation });
  const { events } = changes[0];
  if (!events) return;
  yield* tableFaults(events, authority);
  if (transcript && !transcript.path && !events.transcriptPath)
    yield "cannot find its transcript: give `transcript.path`, or `transcriptPath` in its events";
}
