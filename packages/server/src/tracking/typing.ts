import { ApiError } from "@nagi/protocol";
import type { Services } from "../services.js";
import { plainText } from "../support/plain-text.js";
import type { Pane } from "./tracked-agent.js";

/** Records that a known agent runs under the pane's present name and label. */
export function noteAgentNames({ saver }: Services, pane: Pane): void {
  const names = [pane.name, pane.label].filter((name) => name !== undefined);
  if (names.every((name) => pane.agentNames.includes(name))) return;
  pane.agentNames = names;
  saver.layoutChanged();
}

/** Whether a known agent ran in the pane under this name, and no other has taken its place. */
export function agentHasLeft({ state, agentNames }: Pane, name: string): boolean {
  return agentNames.includes(name) && !state.run && !state.resuming;
}

/**
 * Throws if a line of text would not arrive where its sender means it to. `target` is what the
 * sender called the pane. Call it from a task of `Pane.inTurn`, and send in the same task.
 */
export async function guardTyping(services: Services, pane: Pane, target: string): Promise<void> {
  await pane.watcher?.look();
  const { run, shown } = pane.state;
  const isAgentId = services.catalog.find(target) && target !== pane.name && target !== pane.label;
  const gone = isAgentId ? shown.agent === undefined : agentHasLeft(pane, target);
  if (gone || (run?.suspended && (isAgentId || pane.agentNames.includes(target)))) {
    throw new ApiError(
      "agent_not_running",
      `the agent ${plainText(target)} ${gone ? "has left" : "is suspended"}, so nothing was typed. To type into its shell, name the pane: ${pane.id}`,
    );
  }

  const entry = services.catalog.find(run?.agent);
  if (!entry || run?.suspended) return;
  const { modal, matchedRule } = entry.detector.classify(await services.engine.screen(pane.id));
  const { reporter } = pane.state;
  // Where no rule knows the screen, the agent's own word is all there is.
  if (matchedRule ? modal : reporter?.official && reporter.state === "blocked") {
    throw new ApiError(
      "agent_takes_no_text",
      `${entry.adapter.displayName} in pane ${pane.id} shows a dialog or menu that takes no text, so nothing was typed`,
    );
  }
}
