// The history, for a program that reads it whether or not a server runs.
import type { Environment, IntegrationAdapter } from "@nagi/core";
import type { HistoryEntry, NagiPaths } from "@nagi/protocol/client";
import { recordKey } from "./conversations/history-format.js";
import { findRecord, type HistoryQuery, searchHistory } from "./conversations/history-search.js";
import { HistoryStore } from "./conversations/history-store.js";
import { ProcessInspector } from "./process/inspector.js";

export type { HistoryQuery };

export interface HistoryOptions {
  paths: NagiPaths;
  /** Told of files that are damaged, or of a newer version. */
  warn(message: string): void;
}

function open({ paths, warn }: HistoryOptions): HistoryStore {
  const told = new Set<string>();
  return new HistoryStore(paths, (topic, message) => {
    if (!told.has(topic)) warn(message);
    told.add(topic);
  });
}

/** Newest first, each with the topic that its transcript gives. @throws ApiError */
export function listHistory(
  query: HistoryQuery,
  options: HistoryOptions & { adapters: readonly IntegrationAdapter[]; env: Environment },
): Promise<HistoryEntry[]> {
  return searchHistory(open(options).list(), query, {
    ...options,
    inspector: new ProcessInspector(),
  });
}

/** Forgets the conversation whose id starts so, or all. @returns How many. @throws ApiError */
export function forgetHistory(which: { id: string } | "all", options: HistoryOptions): number {
  const store = open(options);
  if (which === "all") return store.forgetAll();
  store.forget(recordKey(findRecord(store.list(), which.id).conversation));
  return 1;
}
