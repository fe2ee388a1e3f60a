import { ApiError } from "@nagi/protocol";
import type { Catalog } from "../config/catalog.js";
import { plainText } from "../support/plain-text.js";
import { type Pane, terminalIdOf } from "../workspaces/pane.js";
import type { Registry } from "../workspaces/registry.js";

/** The one pane with this id, else with this name, else with this agent, else with this label. */
export function findTarget(registry: Registry, catalog: Catalog, target: string): Pane | undefined {
  const panes = registry.listRows();
  const agent = catalog.find(target)?.known.id ?? target;
  const tests: ((pane: Pane) => boolean)[] = [
    (pane) => pane.id === target || terminalIdOf(pane) === target,
    (pane) => pane.name === target,
    (pane) => pane.agent.state.shown.agent === agent,
    (pane) => pane.label === target,
  ];
  const fitting = tests.map((test) => panes.filter(test)).find(({ length }) => length) ?? [];
  if (fitting.length <= 1) return fitting[0];
  const ids = fitting.map(({ id }) => id).join(", ");
  const message = `agent target ${plainText(target)} fits several panes; name one of ${ids}`;
  throw new ApiError("agent_target_ambiguous", message);
}
