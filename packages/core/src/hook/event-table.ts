import type { EventTable } from "../schemas/events.js";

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
