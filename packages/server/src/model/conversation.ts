import type { ReportEvent } from "./events.js";
import type { Conversation, TrackedState } from "./tracked-state.js";

const MAX_ID_BYTES = 512;
const MAX_PATH_BYTES = 4096;
const REMEMBERED_CONVERSATIONS = 16;
/** A transcript's name may hold only this much of an id. */
const SHORT_ID_LENGTH = 8;
const CONTROL_CHARACTER = /\p{Cc}/u;

type Reference = Pick<Conversation, "id" | "path">;

/** An id ends up in an argument list, where a leading dash would make it a flag. */
export function isConversationId(id: string): boolean {
  const fits = id.trim() !== "" && Buffer.byteLength(id) <= MAX_ID_BYTES;
  return fits && !id.startsWith("-") && !CONTROL_CHARACTER.test(id);
}

export function isConversationPath(path: string): boolean {
  const fits = Buffer.byteLength(path) <= MAX_PATH_BYTES;
  return fits && path.startsWith("/") && !CONTROL_CHARACTER.test(path);
}

/** The usable part of a report's conversation reference, if there is one. */
export function referenceOf({
  conversationId,
  conversationPath,
  known,
}: ReportEvent): Reference | undefined {
  const id =
    conversationId !== undefined && isConversationId(conversationId) ? conversationId : undefined;
  const takesPath = known?.prefer === "path" && conversationPath !== undefined;
  const path = takesPath && isConversationPath(conversationPath) ? conversationPath : undefined;
  return id === undefined && path === undefined ? undefined : { id, path };
}

export function sameConversation(a: Reference, b: Reference): boolean {
  if (a.path !== undefined && b.path !== undefined) return a.path === b.path;
  return a.id !== undefined && a.id === b.id;
}

export function conversationKey({ id, path }: Reference): string {
  return id ?? path ?? "";
}

/** Whether the pane's stored conversation is this one. */
export function holdsConversation(
  state: TrackedState,
  agent: string,
  reference: Reference,
): boolean {
  return state.conversation?.agent === agent && sameConversation(state.conversation, reference);
}

/** Whether the stored conversation is open, or may be: an agent need not name it at its start. */
export function hasConversationOpen(state: TrackedState): boolean {
  const { conversation, run, resuming, confirmed, forgetAt } = state;
  if (!conversation) return false;
  return resuming || confirmed || (run?.agent === conversation.agent && forgetAt === undefined);
}

export function remember(keys: readonly string[], reference: Reference): readonly string[] {
  const key = conversationKey(reference);
  return [...keys.filter((other) => other !== key), key].slice(-REMEMBERED_CONVERSATIONS);
}

/**
 * Whether a report may replace the pane's conversation with another. Ancestors settle it. Without them,
 * only the reason for the start tells `/clear` from a headless run that the agent launched.
 */
export function maySwitchConversation(state: TrackedState, report: ReportEvent): boolean {
  if (state.conversation?.agent !== report.agent || !state.confirmed) return true;
  const allowed = report.known?.switchSources;
  if (report.origin.kind === "root" || allowed === undefined) return true;
  return report.type === "conversation" && allowed.includes(report.startSource ?? "");
}

function transcriptIn({ known, conversationPath: path = "" }: ReportEvent): string | undefined {
  return known?.namesTranscript && isConversationPath(path) ? path : undefined;
}

/**
 * An agent may take a new id in mid-conversation, yet go on recording under the old one, which alone
 * can be resumed. Its transcript is then still named after the stored id, and not after the new one.
 */
export function withRecordedId(report: ReportEvent, held: Conversation | undefined): ReportEvent {
  const name = transcriptIn(report)?.split("/").at(-1) ?? "";
  const isNamedAfter = (id = ""): boolean =>
    id.length >= SHORT_ID_LENGTH && name.includes(id.slice(0, SHORT_ID_LENGTH));
  const renamed =
    held?.agent === report.agent && isNamedAfter(held.id) && !isNamedAfter(report.conversationId);
  return renamed ? { ...report, conversationId: held.id } : report;
}

/** A conversation is fresh until it is named as any other, or has a turn. It never becomes so again. */
function isFresh(report: ReportEvent, held: Conversation | undefined): boolean | undefined {
  if (report.type === "conversation") return report.fresh && (!held || held.fresh);
  return held?.fresh && report.type === "state" && report.state === "idle";
}

/** What an adapter needs to find a conversation's transcript. */
export function recordedAt({ id, path, transcript }: Conversation): Reference {
  return { id, path: path ?? transcript };
}

/** Stores a conversation that the pane's own agent has named. An unchanged one keeps its identity. */
export function confirmConversation(
  draft: TrackedState,
  report: ReportEvent,
  reference: Reference,
): void {
  const held = holdsConversation(draft, report.agent, reference) ? draft.conversation : undefined;
  const id = reference.id ?? held?.id;
  const path = reference.path ?? held?.path;
  const transcript = transcriptIn(report) ?? held?.transcript;
  const fresh = isFresh(report, held) || undefined;
  const same = held?.id === id && held?.path === path && held?.transcript === transcript;
  if (!held || !draft.confirmed || !same || held.fresh !== fresh) {
    const launch = draft.run?.launch ?? held?.launch ?? { flags: [], env: {} };
    draft.conversation = {
      agent: report.agent,
      id,
      path,
      ...(transcript && { transcript }),
      ...(fresh && { fresh }),
      launch: { ...launch, cwd: report.cwd ?? launch.cwd },
    };
    draft.pastConversations = remember(draft.pastConversations, reference);
    draft.refusedConversations = draft.refusedConversations.filter(
      (key) => key !== conversationKey(reference),
    );
  }
  if (draft.resuming || draft.run?.resumed) draft.resumeConfirmed = true;
  draft.confirmed = true;
  draft.forgetAt = undefined;
}

export function forgetConversation(draft: TrackedState): void {
  draft.conversation = undefined;
  draft.confirmed = false;
  draft.resuming = false;
  draft.forgetAt = undefined;
}
