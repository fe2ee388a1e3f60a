import { IntegrationError } from "./errors.js";

/** References come from outside. An empty one opens a picker, and a leading `-` would be a flag. */
export function assertResumable(
  reference: string | undefined,
  displayName: string,
): asserts reference is string {
  if (reference?.trim() && !/^-|\p{Cc}/u.test(reference)) return;
  throw new IntegrationError(
    `${JSON.stringify(reference ?? "")} is not a ${displayName} session that can be resumed`,
    { fix: "Pass a reference that the integration reported." },
  );
}
