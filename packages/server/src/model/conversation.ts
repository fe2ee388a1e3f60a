import type { ReportEvent } from "./events.js";
import type { PaneState, Session } from "./tracked-state.js";

const MAX_ID_BYTES = 512;
const MAX_PATH_BYTES = 4096;
const REMEMBERED_SESSIONS = 16;
const CONTROL_CHARACTER = /\p{Cc}/u;

type Reference = Pick<Session, "id" | "path">;

/** An id ends up in an argument list, where a leading dash would make it a flag. */
export function isSessionId(id: string): boolean {
  const fits = id.trim() !== "" && Buffer.byteLength(id) <= MAX_ID_BYTES;
  return fits && !id.startsWith("-") && !CONTROL_CHARACTER.test(id);
}

export function isSessionPath(path: string): boolean {
  const fits = Buffer.byteLength(path) <= MAX_PATH_BYTES;
  return fits && path.startsWith("/") && !CONTROL_CHARACTER.test(path);
}

/** The usable part of a report's session reference, if there is one. */
export function referenceOf({ sessionId, sessionPath, known }: ReportEvent): Reference | undefined {
  const id = sessionId !== undefined && isSessionId(sessionId) ? sessionId : undefined;
  const takesPath = known?.prefer === "path" && sessionPath !== undefined;
  const path = takesPath && isSessionPath(sessionPath) ? sessionPath : undefined;
  return id === undefined && path === undefined ? undefined : { id, path };
}

export function sameSession(a: Reference, b: Reference): boolean {
  if (a.path !== undefined && b.path !== undefined) return a.path === b.path;
  return a.id !== undefined && a.id === b.id;
}

export function sessionKey({ id, path }: Reference): string {
  return id ?? path ?? "";
}

/** Whether the pane's stored session is this one. */
export function holdsSession(state: PaneState, agent: string, reference: Reference): boolean {
  return state.session?.agent === agent && sameSession(state.session, reference);
}

export function remember(keys: readonly string[], reference: Reference): readonly string[] {
  const key = sessionKey(reference);
  return [...keys.filter((other) => other !== key), key].slice(-REMEMBERED_SESSIONS);
}

/**
 * Whether a report may replace the pane's session with another. Ancestors settle it. Without them,
 * only the reason for the start tells `/clear` from a headless run that the agent launched.
 */
export function maySwitchSession(state: PaneState, report: ReportEvent): boolean {
  if (state.session?.agent !== report.agent || !state.sessionConfirmed) return true;
  const allowed = report.known?.switchSources;
  if (report.origin.kind === "root" || allowed === undefined) return true;
  return report.type === "session" && allowed.includes(report.startSource ?? "");
}

/** Stores a session that the pane's own agent has named. An unchanged one keeps its identity. */
export function confirmSession(draft: PaneState, report: ReportEvent, reference: Reference): void {
  const held = holdsSession(draft, report.agent, reference) ? draft.session : undefined;
  const id = reference.id ?? held?.id;
  const path = reference.path ?? held?.path;
  if (!held || !draft.sessionConfirmed || held.id !== id || held.path !== path) {
    const launch = draft.run?.launch ?? held?.launch ?? { flags: [], env: {} };
    draft.session = {
      agent: report.agent,
      id,
      path,
      launch: { ...launch, cwd: report.cwd ?? launch.cwd },
    };
    draft.pastSessions = remember(draft.pastSessions, reference);
    draft.refusedSessions = draft.refusedSessions.filter((key) => key !== sessionKey(reference));
  }
  if (draft.resuming || draft.run?.resumed) draft.resumeConfirmed = true;
  draft.sessionConfirmed = true;
  draft.forgetAt = undefined;
}

export function forgetSession(draft: PaneState): void {
  draft.session = undefined;
  draft.sessionConfirmed = false;
  draft.resuming = false;
  draft.forgetAt = undefined;
}
