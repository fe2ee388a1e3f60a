import { basename, normalize } from "node:path";
import type { Integration } from "../definition.js";
import type { Effect } from "../schemas/events.js";

/** Later than any release of an agent. */
const FUTURE = "999999.0.0";

/** Why a list of changes would not set up what it says. */
export function* changeFaults(integration: Integration): Generator<string> {
  const { changes } = integration;
  const [main, ...rest] = changes;
  if (typeof main.path !== "string" || (!main.events && rest.some((change) => "events" in change)))
    yield "must list its hook script or plugin first in `changes`";

  const paths = changes.flatMap((change) => ("path" in change ? normalize(change.path) : []));
  const twice = paths.find((path, index) => paths.indexOf(path) !== index);
  if (twice) yield `installs ${twice} twice`;

  const places = new Set<string>();
  for (const { file = "", hooks } of rest.map(({ facts }) => ({ ...facts }))) {
    if (!hooks || !("path" in hooks.script)) continue;
    const script = normalize(String(hooks.script.path));
    if (!paths.includes(script))
      yield `registers ${script} in ${file}, but does not list it in \`changes\``;
    const place = JSON.stringify([normalize(file), hooks.at, basename(script)]);
    if (places.has(place))
      yield `registers ${script} in ${file} twice, and the second change would remove the entries of the first: use one, with a \`matcher\` or \`entry\` for each event`;
    places.add(place);
  }

  const unheard = unregistered(integration);
  if (unheard.length > 0)
    yield `has a rule for ${unheard.join(" and ")}, which no change registers: add it to \`events\``;
}

/** The events of rules that would never apply, and whose work no other does. None where that cannot be known. */
function unregistered({
  changes: [main, ...rest],
  installation,
  agentVersion,
}: Integration): string[] {
  const hooks = rest.flatMap(({ facts }) => facts?.hooks ?? []);
  // An agent may find the script by its place, or through a change of the author's own.
  if (!main.events || hooks.length === 0 || rest.some(({ facts }) => !facts)) return [];
  const versions = [undefined, agentVersion?.minimum, ...(agentVersion?.milestones ?? []), FUTURE];
  const registered = versions.flatMap((version) =>
    hooks.flatMap(({ events }) => events({ ...installation, agentVersion: version })),
  );
  const { rules } = main.events;
  const heard = rules.filter(({ on }) => on.some((event) => registered.includes(event)));
  const isDone = (effect: Effect): boolean => heard.some(({ does }) => does.includes(effect));
  return rules.flatMap(({ on, does }) => (does.every(isDone) ? [] : on));
}
