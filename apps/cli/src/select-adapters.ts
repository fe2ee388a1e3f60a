import type { IntegrationAdapter } from "@nagi/core";
import { closest, distance } from "fastest-levenshtein";
import { UsageError } from "./output/failure.js";

function suggest(typed: string, adapters: readonly IntegrationAdapter[]): string | undefined {
  const word = typed.toLowerCase();
  const known = adapters.find(
    ({ id, aliases, process }) =>
      [...aliases, ...process.executables].includes(word) ||
      (word.length > 2 && id.startsWith(word)),
  );
  const nearest = closest(
    word,
    adapters.map(({ id }) => id),
  );
  return known?.id ?? (distance(word, nearest) <= 2 ? nearest : undefined);
}

/** @throws UsageError for an unknown id, with the likeliest right one. */
export function selectAdapter(
  typed: string,
  adapters: readonly IntegrationAdapter[],
): IntegrationAdapter {
  const adapter = adapters.find(({ id }) => id === typed);
  if (adapter) return adapter;
  const suggestion = suggest(typed, adapters);
  throw new UsageError(
    `Unknown agent ${JSON.stringify(typed)}.${suggestion ? ` Did you mean ${suggestion}?` : ""}\n` +
      `Agents: ${adapters.map(({ id }) => id).join(", ")}`,
  );
}
