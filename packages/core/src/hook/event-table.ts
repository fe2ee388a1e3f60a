import type { Effect, EventTable } from "../schemas/events.js";

/** Where the script puts the event's name that its command line gave it. */
export const EVENT_VARIABLE = "NAGI_HOOK_EVENT";

/** Whether an effect names the conversation. All others report a state. */
export function identifies(effect: Effect): boolean {
  return effect === "identify" || effect === "begin";
}

/** The names of the events that a table handles. */
export function eventNames({ rules }: EventTable): string[] {
  return [...new Set(rules.flatMap(({ on }) => on))];
}

/** The events for which the hook records its parent processes. */
export function tracedEvents({ rules }: EventTable): string[] {
  return rules
    .filter(({ does, frequent }) => does.some(identifies) && !frequent)
    .flatMap(({ on }) => on);
}

/** Whether that is all of them, so that the hook need not be told. */
export function tracesEveryEvent(table: EventTable): boolean {
  return eventNames(table).every((event) => tracedEvents(table).includes(event));
}

/** The variables that a table reads. */
export function tableVariables({
  foreign = [],
  rules,
  eventFromRegistration,
}: EventTable): string[] {
  const conditions = [...foreign.flat(), ...rules.flatMap(({ when = [] }) => when)];
  const tested = conditions.flatMap((test) => ("env" in test ? [test.env] : []));
  return [...new Set([...tested, ...(eventFromRegistration ? [EVENT_VARIABLE] : [])])];
}

/** Whether a table reports states, and so has something to remember between events. */
export function reportsState({ rules }: EventTable): boolean {
  return rules.some(({ does }) => !does.every(identifies));
}
