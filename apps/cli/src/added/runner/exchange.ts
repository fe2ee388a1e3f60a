import type { IntegrationErrorDetails } from "@nagi/core";

/** The descriptor that the answer goes to, since an adapter may print anything to the usual two. */
export const ANSWER_FD = 3;

export const METHODS = [
  "detect",
  "install",
  "uninstall",
  "status",
  "diagnose",
  "resumeCommand",
] as const;
/** An adapter that was not made by `defineAdapter` may lack the last two. */
export type Method = (typeof METHODS)[number] | "readTurns" | "readTopics";

/** Where a package is, and what to import from there. */
export interface Entry {
  manifestUrl: string;
  specifier: string;
}

/** What the runner reads from its standard input. With no method, it answers with the facts. */
export interface Call {
  entry: Entry;
  method?: Method;
  argument?: unknown;
}

/** `details` marks an `IntegrationError`. */
export type Answer = { value: unknown } | { fault: string; details?: IntegrationErrorDetails };
