/**
 * A test of one payload field or one variable of the hook's environment.
 * `is` lists the values that pass; `present` asks only whether it has a value at all.
 */
export type Condition = ({ field: string } | { env: string }) &
  ({ is: readonly (string | boolean)[] } | { present: boolean });

/**
 * What an event means. The pane is blocked while a prompt is open, else working while a turn is.
 *
 * - `identify`: names the pane's session. Every other effect reports a state.
 * - `work`: a turn is under way.
 * - `finish`: the turn is over, unless a subagent is running, whose own end looks the same.
 * - `fail`: a running subagent is over, or if there is none, the turn.
 * - `abort`: the turn is over, and its subagents with it.
 * - `continue`: the turn is over, but another follows at once.
 * - `ask`, `answer`: a prompt to the user opens, closes.
 * - `enter`, `leave`: a subagent starts, ends.
 * - `release`: the agent quits, unless a newer session has taken over.
 */
export type Effect =
  | "identify"
  | "work"
  | "finish"
  | "fail"
  | "abort"
  | "continue"
  | "ask"
  | "answer"
  | "enter"
  | "leave"
  | "release";

export interface EventRule {
  /** Values of the payload's `hook_event_name`. */
  on: readonly string[];
  /** All must hold. */
  when?: readonly Condition[];
  /** Applied in order. */
  does: readonly Effect[];
  /** The field that pairs an `ask` with its `answer`. Default: there is one prompt at a time. */
  prompt?: string;
  /** The event may carry the previous session's id, which is then not reported. */
  staleSession?: boolean;
  /**
   * Skip what `identify` otherwise costs: recording the hook's parent processes,
   * by which the server tells a nested run. For events that come with every tool call.
   */
  frequent?: boolean;
}

/** How a shell hook's events become reports. It is plain data, because the script carries a copy. */
export interface EventTable {
  /** The fields that may hold the session id; the first with a value counts. */
  sessionId: readonly string[];
  /** Ids that the agent sends before it has a real one. */
  placeholders?: readonly string[];
  /** The field that names the turn, where events of one turn can overtake the next one's. */
  turn?: string;
  /** Signs that it is not the pane's own agent speaking. An event that meets all of one list is dropped. */
  foreign?: readonly (readonly Condition[])[];
  /** The first rule that fits applies. */
  rules: readonly EventRule[];
}

/** The names of the events that a table handles. */
export function eventNames({ rules }: EventTable): string[] {
  return [...new Set(rules.flatMap(({ on }) => on))];
}

/** The events for which the hook records its parent processes. */
export function tracedEvents({ rules }: EventTable): string[] {
  return rules
    .filter(({ does, frequent }) => does.includes("identify") && !frequent)
    .flatMap(({ on }) => on);
}

/** Whether that is all of them, so that the hook need not be told. */
export function tracesEveryEvent(table: EventTable): boolean {
  return eventNames(table).every((event) => tracedEvents(table).includes(event));
}

/** The variables that a table's conditions read. */
export function tableVariables({ foreign = [], rules }: EventTable): string[] {
  const conditions = [...foreign.flat(), ...rules.flatMap(({ when = [] }) => when)];
  return [...new Set(conditions.flatMap((test) => ("env" in test ? [test.env] : [])))];
}

/** Whether a table reports states, and so has something to remember between events. */
export function reportsState({ rules }: EventTable): boolean {
  return rules.some(({ does }) => does.some((effect) => effect !== "identify"));
}
