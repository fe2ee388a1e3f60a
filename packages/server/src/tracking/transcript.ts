import type { AdapterContext, IntegrationAdapter, SessionReference, Turn } from "@nagi/core";
import { recordedAt } from "../model/conversation.js";
import type { TrackedState } from "../model/tracked-state.js";
import { savedVariables } from "../model/variables.js";
import type { Knowledge } from "./senses.js";

interface Transcript {
  adapter: IntegrationAdapter;
  conversation: SessionReference;
  /** Leads to the files of the agent's own account. */
  env: AdapterContext["env"];
}

/** Where the present conversation is recorded, once the agent has named it. */
export function transcriptOf(state: TrackedState, from: Knowledge): Transcript | undefined {
  const { run, conversation, confirmed } = state;
  const adapter = from.settings.catalog.find(conversation?.agent)?.adapter;
  // A pane keeps its last conversation until the next agent has named its own.
  if (!conversation || !adapter || (run && !confirmed && !run.resumed)) return undefined;
  const { launch } = conversation;
  const env = { ...from.env, ...(launch && savedVariables(launch, adapter.restore)) };
  return { adapter, conversation: recordedAt(conversation), env };
}

/**
 * The last turns of an agent's conversation, as it reported or recorded them. Nothing if it does neither.
 * @param count Default: back to the last turn that has an answer.
 */
export async function readTurns(
  state: TrackedState,
  from: Knowledge,
  count?: number,
): Promise<Turn[] | undefined> {
  const { reportedTurns: reported } = state;
  if (reported) {
    return reported.slice(
      count
        ? -count
        : Math.max(
            0,
            reported.findLastIndex(({ answer }) => answer),
          ),
    );
  }
  const transcript = transcriptOf(state, from);
  if (!transcript) return undefined;
  const { adapter, ...request } = transcript;
  return adapter.readTurns?.({ ...request, count });
}

/** Says why {@link readTurns} gives nothing. */
export function whyUnreadable(state: TrackedState, from: Knowledge): string {
  const running = state.run && from.settings.catalog.find(state.run.agent)?.adapter;
  const name = (running?.screenOnly ? running : transcriptOf(state, from)?.adapter)?.displayName;
  return name
    ? `Nagi cannot read what ${name} says`
    : "the agent has not named its conversation, which takes its integration (see: nagi integration status)";
}
