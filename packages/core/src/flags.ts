import type { FlagFacts } from "./schemas/restore.js";

/** The flags that the short form, `keepFlags`, can express: those with no value or one plain one. */
export function shortForm(flags: readonly FlagFacts[]): Record<string, "value" | "switch"> {
  const kinds = flags.flatMap(({ names, effect, takes, optional, only }) => {
    const plain = takes === undefined || takes === "name" || takes === "path";
    if (!plain || optional || only || effect === "conversation") return [];
    return names.map((name) => [name, takes ? "value" : "switch"] as const);
  });
  return Object.fromEntries(kinds);
}
