import type { Turn } from "@nagi/core";
import { ApiError } from "@nagi/protocol";
import type { TrackedState } from "../model/tracked-state.js";
import { savedVariables } from "../model/variables.js";
import type { Knowledge } from "./senses.js";

/** The last turns of an agent's conversation, from the files of its own account. @throws ApiError */
export async function readTurns(
  state: TrackedState,
  from: Knowledge,
  count?: number,
): Promise<Turn[]> {
  const { run, conversation, confirmed } = state;
  const adapter = from.settings.catalog.find(conversation?.agent)?.adapter;
  // A pane keeps its last conversation until the next agent has named its own.
  if (!conversation || !adapter || (run && !confirmed && !run.resumed)) {
    throw new ApiError("agent_read_unavailable", "the agent has not named its conversation");
  }
  const { id, path, launch } = conversation;
  const env = { ...from.env, ...(launch && savedVariables(launch, adapter.restore)) };
  const turns = await adapter.readTurns?.({ conversation: { id, path }, env, count });
  if (turns) return turns;
  throw new ApiError("agent_read_unavailable", `Nagi cannot read what ${adapter.displayName} says`);
}
