import { putValue } from "../edit/data.js";
import type { Condition, EventTable } from "../schemas/events.js";
import { EVENT_VARIABLE } from "./event-table.js";
import { readEvent } from "./read-event.js";

/** An event as the agent would send it. */
export interface SampleEvent {
  name: string;
  payload: Record<string, unknown>;
  env: Record<string, string>;
}

function build(table: EventTable, name: string, wanted: readonly Condition[]): SampleEvent {
  const sample: SampleEvent = { name, payload: {}, env: {} };
  const named = { field: table.eventField ?? "hook_event_name", is: [name] };
  for (const test of table.eventFromRegistration ? wanted : [...wanted, named]) {
    const value = "is" in test ? test.is[0] : test.present ? "sample" : undefined;
    if (value === undefined) continue;
    if ("env" in test) sample.env[test.env] = String(value);
    else putValue(sample.payload, test.field.split("."), value);
  }
  return sample;
}

/** An event that makes a table report `sessionId` as a conversation to resume, if there is one. */
export function sampleEvent(table: EventTable, sessionId: string): SampleEvent | undefined {
  const rules = table.rules.filter(({ does }) => does.includes("identify"));
  // The pane's own agent sends what a foreign event is told by lacking.
  const own = (table.foreign ?? [])
    .flatMap((tests) => tests.find((test) => "present" in test && !test.present) ?? [])
    .map((test) => ({ ...test, present: true }));
  const id = { field: table.sessionId[0] ?? "", is: [sessionId] };
  return rules
    .toSorted((a, b) => (a.when?.length ?? 0) - (b.when?.length ?? 0))
    .flatMap(({ on, when = [] }) =>
      on.flatMap((name) => [[], own].map((extra) => build(table, name, [...extra, ...when, id]))),
    )
    .find(({ name, payload, env }) => {
      const event = readEvent(table, JSON.stringify(payload), { ...env, [EVENT_VARIABLE]: name });
      return event?.does.includes("identify") && event.session === sessionId && !event.staleSession;
    });
}
