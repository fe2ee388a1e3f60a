import { ApiError } from "@nagi/protocol";
import type { Services } from "../services.js";
import { plainText } from "../support/plain-text.js";
import type { Pane } from "../tracking/tracked-agent.js";

/** The one pane with this id, else with this name, else with this agent, else with this label. */
export function findTarget({ registry, catalog }: Services, target: string): Pane | undefined {
  const panes = registry.listPanes();
  const agent = catalog.find(target)?.known.id ?? target;
  const tests: ((pane: Pane) => boolean)[] = [
    (pane) => pane.id === target || pane.terminalId === target,
    (pane) => pane.name === target,
    (pane) => pane.state.shown.agent === agent,
    (pane) => pane.label === target,
  ];
  const fitting = tests.map((test) => panes.filter(test)).find(({ length }) => length) ?? [];
  if (fitting.length > 1) {
    const ids = fitting.map(({ id }) => id).join(", ");
    throw new ApiError(
      "agent_target_ambiguous",
      `agent target ${plainText(target)} fits several panes; name one of ${ids}`,
    );
  }
  return fitting[0];
}
