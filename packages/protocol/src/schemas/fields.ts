import * as v from "valibot";
import { AGENT_STATES, AGENT_STATUSES } from "../constants.js";

export const text = v.string();
export const optionalText = v.optional(text);
export const optionalFlag = v.optional(v.boolean());
export const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const agentState = v.picklist(AGENT_STATES);
export const agentStatus = v.picklist(AGENT_STATUSES);

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Unlike `v.record`, this refuses an array and keeps a key such as `constructor`. */
export function dictionary<Value>(
  value: v.GenericSchema<Value>,
): v.GenericSchema<Record<string, Value>> {
  return v.custom<Record<string, Value>>(
    (input) => isObject(input) && Object.values(input).every((entry) => v.is(value, entry)),
    `expected an object whose values are ${value.expects}`,
  );
}
