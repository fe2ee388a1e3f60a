// The schemas in this folder are the one definition of what an adapter states and returns. The
// public types are inferred from them, comments included, and the CLI checks added adapters by
// them. Other files of core import only the types, so a built-in adapter does not load them.
import * as v from "valibot";

/** A schema whose result is a `T`. Annotating with it keeps the published declarations short. */
export type Shape<T> = v.GenericSchema<unknown, T>;

export { exactOptional as optional } from "valibot";

export function list<T>(item: Shape<T>): Shape<readonly T[]> {
  return v.array(item);
}

export function table<T>(key: Shape<string>, value: Shape<T>): Shape<Readonly<Record<string, T>>> {
  return v.record(key as v.GenericSchema<string>, value);
}

/** Gives a field its type, and lets any value pass. */
export function unchecked<T>(): Shape<T> {
  return v.custom<T>(() => true);
}

export const text: Shape<string> = v.string();
export const word: Shape<string> = v.pipe(
  v.string(),
  v.regex(/^\P{Cc}+$/u, "is empty or has a control character"),
);
export const words = list(word);
export const variable: Shape<string> = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z_]\w*$/, "is not a variable's name"),
);
export const variables = list(variable);
export const count: Shape<number> = v.pipe(v.number(), v.integer(), v.minValue(0));
export const yesOrNo: Shape<boolean> = v.boolean();
/** A switch that is only ever tested for truth, so that no value of it can do harm. */
export const truthy = unchecked<boolean>();
