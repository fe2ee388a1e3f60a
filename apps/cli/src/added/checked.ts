import * as v from "valibot";

/** @throws Error that says which part of `what` is wrong. */
export function checked<T>(schema: v.GenericSchema<unknown, T>, value: unknown, what: string): T {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  const found = issue.received === "undefined" ? "is missing" : `is ${issue.received}`;
  const wanted = issue.received === "undefined" ? "" : `, not ${issue.expected}`;
  throw new Error(
    `${path ? `${path} in ` : ""}${what} ${issue.kind === "schema" ? found + wanted : issue.message}`,
  );
}
