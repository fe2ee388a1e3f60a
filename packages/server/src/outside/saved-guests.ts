import { rm } from "node:fs/promises";
import * as v from "valibot";
import {
  describeLivePane,
  knownState,
  livePaneSchema,
  readLiveList,
} from "../conversations/live-file.js";
import { conversationSchema } from "../conversations/session-format.js";
import type { TrackedState } from "../model/tracked-state.js";
import type { ProcessInspector } from "../process/inspector.js";
import { replaceFile } from "../support/replace-file.js";
import type { Pane } from "../workspaces/pane.js";

const savedGuestSchema = v.object({
  ...livePaneSchema.entries,
  label: v.optional(v.string()),
  conversation: v.optional(conversationSchema),
  unread: v.optional(v.boolean()),
});

/** What the next server needs to carry on with an outside agent, or to offer its conversation. */
export type SavedGuest = v.InferOutput<typeof savedGuestSchema>;

/** Without the file the agents are found all the same, and the history has their conversations. */
export function readGuests(file: string): Promise<SavedGuest[]> {
  return readLiveList(file, savedGuestSchema);
}

export function describeGuest({ agent, label }: Pane): SavedGuest {
  const { conversation, unread } = agent.state;
  return { ...describeLivePane(agent), label, conversation, unread };
}

export function writeGuests(file: string, guests: readonly SavedGuest[]): Promise<void> {
  if (guests.length === 0) return rm(file, { force: true });
  return replaceFile(file, JSON.stringify(guests), {});
}

export async function stillRuns(
  { state: { run }, startTimes }: SavedGuest,
  inspector: ProcessInspector,
): Promise<boolean> {
  const started = run && startTimes?.[run.pid];
  return !!run && !!started && inspector.stillRuns(run.pid, started);
}

/** @param hooked Hooks say nothing while no server runs, so their last word may be out of date. */
export function recalledState(saved: SavedGuest, hooked: boolean): Partial<TrackedState> {
  const { conversation, unread = false } = saved;
  const known = { ...knownState(saved), conversation, unread };
  return hooked && known.reporter ? { ...known, reporter: undefined } : known;
}
