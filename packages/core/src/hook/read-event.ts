import type { Environment } from "../environment.js";
import type { Condition, Effect, EventTable } from "../schemas/events.js";
import { EVENT_VARIABLE } from "./event-table.js";
import { fieldOf } from "./field.js";

const MAX_KEY_LENGTH = 512;
const MAX_PATH_LENGTH = 4096;

/** One hook event, reduced to what matters. It holds no prompt or tool text, so it may be stored. */
export interface HookEvent {
  does: readonly Effect[];
  /** Absent while the agent has no real id yet. */
  session?: string;
  transcript?: string;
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
  const value = "env" in condition ? env[condition.env] : fieldOf(payload, condition.field);
  if ("is" in condition) return condition.is.some((wanted) => wanted === value);
  return condition.present === (value !== undefined && value !== null && value !== "");
}

/** The name of the event that a hook was run for. */
export function eventNameOf(
  table: EventTable,
  payload: Payload,
  env: Environment,
): string | undefined {
  if (table.eventFromRegistration) return env[EVENT_VARIABLE];
  const fields = table.eventField ? [table.eventField] : ["hook_event_name", "hookEventName"];
  return fields
    .map((field) => fieldOf(payload, field))
    .find((name): name is string => typeof name === "string" && name !== "");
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
  const key = (field: string | undefined, limit = MAX_KEY_LENGTH): string | undefined => {
    const value = field === undefined ? undefined : fieldOf(payload, field);
    if (typeof value === "number") return String(value);
    return typeof value === "string" && value && value.length <= limit ? value : undefined;
  };

  const name = eventNameOf(table, payload, env) ?? "";
  const rule = table.rules.find(({ on, when }) => on.includes(name) && allHold(when));
  if (!rule || table.foreign?.some(allHold)) return undefined;
  const session = table.sessionId.map((field) => key(field)).find(Boolean);
  return {
    does: rule.does,
    session: session && table.placeholders?.includes(session) ? undefined : session,
    transcript: key(table.transcriptPath, MAX_PATH_LENGTH),
    staleSession: rule.staleSession,
    startSource: key(table.startSource ?? "source"),
    turn: key(table.turn),
    prompt: key(rule.prompt),
    cwd: key(table.cwd ?? "cwd", MAX_PATH_LENGTH),
  };
}
