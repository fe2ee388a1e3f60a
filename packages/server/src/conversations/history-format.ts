import { createHash } from "node:crypto";
import * as v from "valibot";
import { conversationKey } from "../model/conversation.js";
import type { Conversation } from "../model/tracked-state.js";
import { conversationSchema } from "./session-format.js";

/** Raised when an older Nagi could no longer read a record rightly. */
export const RECORD_VERSION = 1;

const text = v.optional(v.string());
const time = v.pipe(v.number(), v.finite());

export const recordSchema = v.object({
  version: v.literal(RECORD_VERSION),
  conversation: conversationSchema,
  name: text,
  label: text,
  cwd: v.string(),
  branch: text,
  /** The named session whose pane had it last. */
  session: text,
  pane_id: v.string(),
  /** The process that has it open. With its start time, anyone can tell whether that still holds. */
  process: v.optional(v.object({ pid: v.pipe(v.number(), v.safeInteger()), started: v.string() })),
  /** Its agent left in the middle of a turn. */
  interrupted: v.optional(v.boolean()),
  started_at_ms: time,
  active_at_ms: time,
});

/** What the history keeps of one conversation. None of it is the agent's text, or a prompt. */
export type HistoryRecord = v.InferOutput<typeof recordSchema>;

/** Names a conversation's file. An id may hold anything, and a hash does not. */
export function recordKey(conversation: Conversation): string {
  const identity = `${conversation.agent}\0${conversationKey(conversation)}`;
  return createHash("sha256").update(identity).digest("hex").slice(0, 32);
}

export function newestFirst(a: HistoryRecord, b: HistoryRecord): number {
  return b.active_at_ms - a.active_at_ms || b.started_at_ms - a.started_at_ms;
}
