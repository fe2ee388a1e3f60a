import type { Environment } from "../environment.js";
import type { Condition, Effect, EventTable } from "../schemas/events.js";

const MAX_KEY_LENGTH = 512;

/** One hook event, reduced to what matters. It holds no prompt or tool text, so it may be stored. */
export interface HookEvent {
  does: readonly Effect[];
  /** Absent while the agent has no real id yet. */
  session?: string;
  staleSession?: boolean;
  startSource?: string;
  turn?: string;
  prompt?: string;
  cwd?: string;
}

type Payload = Readonly<Record<string, unknown>>;

function parsePayload(text: string): Payload | undefined {
  try {
    const payload: unknown = JSON.parse(text);
    return payload && typeof payload === "object" ? (payload as Payload) : undefined;
  } catch {
    return undefined;
  }
}

function holds(condition: Condition, payload: Payload, env: Environment): boolean {
  const value = "env" in condition ? env[condition.env] : payload[condition.field];
  if ("is" in condition) return condition.is.some((wanted) => wanted === value);
  return condition.present === (value !== undefined && value !== null && value !== "");
}

/** Looks an event up in a table. Returns nothing for one that is unreadable, unknown or foreign. */
export function readEvent(
  table: EventTable,
  text: string,
  env: Environment,
): HookEvent | undefined {
  const payload = parsePayload(text);
  if (!payload) return undefined;
  const allHold = (conditions: readonly Condition[] = []): boolean =>
    conditions.every((condition) => holds(condition, payload, env));
  const key = (field: string | undefined): string | undefined => {
    const value = field === undefined ? undefined : payload[field];
    if (typeof value === "number") return String(value);
    return typeof value === "string" && value && value.length <= MAX_KEY_LENGTH ? value : undefined;
  };

  const name = key("hook_event_name") ?? key("hookEventName") ?? "";
  const rule = table.rules.find(({ on, when }) => on.includes(name) && allHold(when));
  if (!rule || table.foreign?.some(allHold)) return undefined;
  const session = table.sessionId.map(key).find(Boolean);
  return {
    does: rule.does,
    session: session && table.placeholders?.includes(session) ? undefined : session,
    staleSession: rule.staleSession,
    startSource: key("source"),
    turn: key(table.turn),
    prompt: key(rule.prompt),
    cwd: typeof payload.cwd === "string" ? payload.cwd : undefined,
  };
}
