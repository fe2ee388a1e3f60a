import type { AgentStatus } from "./constants.js";

/** What comes after `from` when going round the blocked panes, then the done ones. */
export function nextInNeed<Pane>(
  panes: readonly Pane[],
  statusOf: (pane: Pane) => AgentStatus,
  from: Pane | undefined,
): Pane | undefined {
  const needy = ["blocked", "done"].flatMap((status) =>
    panes.filter((pane) => statusOf(pane) === status),
  );
  const at = from === undefined ? -1 : needy.indexOf(from);
  return needy[(at + 1) % needy.length];
}
