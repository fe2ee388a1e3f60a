import { finished, isBusy } from "./status.js";
import type { TrackedState } from "./tracked-state.js";

/** What the user still has to do about an agent, as far as that outlives its process. */
export interface ToDo {
  unread?: boolean;
  /** `running`: a turn is under way. `cut_off`: one ended with its agent, and none has followed. */
  turn?: "running" | "cut_off";
}

export function toDoOf(state: TrackedState): ToDo {
  const { shown, settleAt, turn, turnCount, conversation } = state;
  const justEnded = settleAt !== undefined;
  const unread = state.unread || (justEnded && finished(state).status === "done") || undefined;
  if (!conversation || justEnded) return { unread };
  if (isBusy(shown.status)) return { turn: "running" };
  // A turn that was interrupted under this server was stopped by the user, on purpose.
  const cutOff = turn?.outcome === "exited" || (turn?.outcome === "interrupted" && turnCount === 0);
  return { unread, turn: cutOff ? "cut_off" : undefined };
}

/** How an agent comes back once its process has ended. That it lost a turn is news to the user. */
export function afterEnd({ unread, turn }: ToDo): { unread: boolean; interrupted: boolean } {
  return { unread: unread === true || turn === "running", interrupted: turn !== undefined };
}
