import { identifies } from "../hook/event-table.js";
import type { Condition, Effect, EventRule, EventTable } from "../schemas/events.js";
import type { Authority } from "../schemas/facts.js";
import { EFFECTS } from "../schemas/names.js";

/** Why an event table cannot do its job. */
export function* tableFaults(table: EventTable, authority: Authority): Generator<string> {
  const { rules, foreign = [], sessionId } = table;
  const has = (...effects: Effect[]): boolean =>
    rules.some(({ does }) => effects.some((effect) => does.includes(effect)));
  for (const [index, rule] of rules.entries()) {
    for (const fault of ruleFaults(rule, rules.slice(0, index))) {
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
  if (authority === "session" && !has("identify"))
    yield 'would never name a conversation to resume: give an event the effect "identify", or use `screenOnly`';
  if (has("begin") && !has("identify", "work"))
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

function* ruleFaults(
  { on, does, when = [] }: EventRule,
  earlier: readonly EventRule[],
): Generator<string> {
  const isTaken = (event: string): boolean =>
    earlier.some((rule) => rule.on.includes(event) && !rule.when?.length);
  const unknown = does.find((effect) => !EFFECTS.includes(effect));
  if (on.length === 0) yield "`on` names no event";
  if (on.every(isTaken))
    yield `an earlier rule takes every ${on.join(" and ")}, so put this one first`;
  if (unknown !== undefined) yield `"${unknown}" is none of the effects ${EFFECTS.join(", ")}`;
  if (does.includes("begin") && does.includes("identify"))
    yield 'a conversation is either new ("begin") or can be resumed ("identify")';
  if (!when.every(canHold))
    yield "a condition can never hold: give it `present`, or values in `is`";
}
