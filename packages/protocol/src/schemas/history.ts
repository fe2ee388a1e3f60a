import * as v from "valibot";
import { optionalText, text } from "./fields.js";

export const historyEntrySchema = v.object({
  /** The agent's own id for the conversation, or its path if it gave none. */
  id: text,
  /** A start of `id` that no other in the history has; in `history.left`, no other in that list. */
  short_id: text,
  agent: text,
  /** `held`: a pane keeps it, because a restore did not reopen it. Only `history.left` says so. */
  state: v.picklist(["running", "exited", "held"]),
  /** Why it is held, as the end of a sentence. */
  reason: optionalText,
  /** Its title, else its first prompt. Read from the transcript, and never stored. */
  topic: optionalText,
  /** The name or label of its pane. */
  name: optionalText,
  cwd: text,
  branch: optionalText,
  profile: optionalText,
  /** Those that a resume repeats. */
  flags: v.array(text),
  /** The named session that had it last. Absent for the default one. */
  session: optionalText,
  /** The pane that had it last, which may have closed since. */
  pane_id: text,
  /** In epoch milliseconds, as is `active_at_ms`. */
  started_at_ms: v.number(),
  /** When it was last opened, ended a turn, or was left. */
  active_at_ms: v.number(),
});

/** Why a resume waits for the user. */
export const holdSchema = v.object({
  /** What would differ, each as part of a sentence. */
  differences: v.array(text),
  /** Lines that say how to go on. */
  advice: v.array(text),
  /** The flags that a resume with `anyway` leaves out, because they widen the agent's rights. */
  without: v.array(text),
});

/** A conversation that Nagi has tracked. */
export type HistoryEntry = v.InferOutput<typeof historyEntrySchema>;
export type Hold = v.InferOutput<typeof holdSchema>;
