import type { AgentStatus } from "./constants.js";
import type { PaneInfo } from "./schemas/entities.js";

/** A status, or how the last turn ended if that was not well. */
export type Standing = AgentStatus | "failed" | "exited" | "interrupted";

type Facts = Pick<PaneInfo, "agent_status" | "outcome" | "unread">;

/** What waits for the user, the most urgent first. */
export const NEEDS: readonly Standing[] = ["blocked", "failed", "exited", "interrupted", "done"];

/** How an agent is shown. A turn that failed is not `done`, and one that is unread is. */
export function standingOf({ agent_status, outcome, unread }: Facts): Standing {
  if (agent_status === "blocked" || agent_status === "working") return agent_status;
  if (outcome !== undefined && outcome !== "answered") return outcome;
  return unread ? "done" : agent_status;
}

/** How an agent is sorted and counted: as it is shown, but a turn that has been read asks nothing. */
export function needOf(facts: Facts): Standing {
  return facts.unread || facts.agent_status === "done" ? standingOf(facts) : facts.agent_status;
}

/** What comes after `from` when going round the panes that wait, the most urgent first. */
export function nextInNeed<Pane>(
  panes: readonly Pane[],
  statusOf: (pane: Pane) => Standing,
  from: Pane | undefined,
): Pane | undefined {
  const needy = NEEDS.flatMap((need) => panes.filter((pane) => statusOf(pane) === need));
  const at = from === undefined ? -1 : needy.indexOf(from);
  return needy[(at + 1) % needy.length];
}
