import { identifies } from "../hook/event-table.js";
import type { Condition, Effect, EventRule, EventTable } from "../schemas/events.js";
import type { Authority } from "../schemas/facts.js";
import { EFFECTS } from "../schemas/names.js";

/** Why an event table cannot do its job. */
export function* tableFaults(table: EventTable, authority: Authority): Generator<string> {
  const { rules, foreign = [], sessionId } = table;
  const unusedReasons = rules.map(whyUnused);
  const used = rules.filter((_, index) => !unusedReasons[index]);
  const eventsFor = (...effects: Effect[]): string[] =>
    used.flatMap(({ on, does }) => (effects.some((effect) => does.includes(effect)) ? on : []));
  const has = (...effects: Effect[]): boolean => eventsFor(...effects).length > 0;
  for (const [index, rule] of rules.entries()) {
    // A rule that never applies does no harm where others do its work.
    const isMissed = rule.does.some((effect) => !has(effect));
    const unused = isMissed ? unusedReasons[index] : undefined;
    for (const fault of [...effectFaults(rule), ...(unused ? [unused] : [])]) {
      yield `has a faulty event rule ${index + 1}: ${fault}`;
    }
  }
  if (foreign.some((tests) => tests.length === 0))
    yield "has an empty list in `foreign`, which would drop every event";
  if (!foreign.flat().every(canHold))
    yield "has a condition in `foreign` that can never hold: give it `present`, or values in `is`";
  if (table.eventField !== undefined && table.eventFromRegistration)
    yield "has both `eventField` and `eventFromRegistration`: keep one";
  if (has("identify", "begin") && !sessionId.some(Boolean))
    yield "cannot name a conversation: list the field that holds its id in `sessionId`";
  if (authority === "session" && !has("identify", "work"))
    yield 'would never name a conversation to resume: give an event the effect "identify", or use `screenOnly`';
  const beginnings = eventsFor("begin");
  if (has("begin") && eventsFor("identify", "work").every((event) => beginnings.includes(event)))
    yield 'would never resume a new conversation: give the event of a prompt the effect "identify"';
  if (authority !== "lifecycle") return;
  if (rules.every(({ does }) => does.every(identifies)))
    yield 'is a "lifecycle" adapter whose events report no state: make it a "session" one';
  if (has("work", "continue", "enter") && !has("finish", "fail", "abort"))
    yield 'would stay working for ever: give an event the effect "finish", "fail" or "abort"';
}

function canHold(test: Condition): boolean {
  return "is" in test ? test.is.length > 0 : typeof test.present === "boolean";
}

function whyUnused(
  { on, when = [] }: EventRule,
  index: number,
  rules: readonly EventRule[],
): string | undefined {
  const isTaken = (event: string): boolean =>
    rules.slice(0, index).some((rule) => rule.on.includes(event) && !rule.when?.length);
  if (on.length === 0) return "`on` names no event";
  if (on.every(isTaken))
    return `an earlier rule takes every ${on.join(" and ")}, so put this one first`;
  if (when.every(canHold)) return undefined;
  return "a condition can never hold: give it `present`, or values in `is`";
}

function* effectFaults({ does }: EventRule): Generator<string> {
  const unknown = does.find((effect) => !EFFECTS.includes(effect));
  if (unknown !== undefined) yield `"${unknown}" is none of the effects ${EFFECTS.join(", ")}`;
  if (does.includes("begin") && does.includes("identify"))
    yield 'a conversation is either new ("begin") or can be resumed ("identify")';
}
