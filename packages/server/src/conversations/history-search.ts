import type { Environment, IntegrationAdapter } from "@nagi/core";
import { ApiError, type HistoryEntry } from "@nagi/protocol/client";
import { conversationKey, recordedAt } from "../model/conversation.js";
import { savedVariables } from "../model/variables.js";
import type { ProcessInspector } from "../process/inspector.js";
import { plainText } from "../support/plain-text.js";
import type { HistoryRecord } from "./history-format.js";

const SHORTEST_ID = 8;
const NAMED_CANDIDATES = 5;

/** What it takes to say more of a record than it holds. */
export interface HistorySources {
  adapters: readonly IntegrationAdapter[];
  env: Environment;
  inspector: ProcessInspector;
}

export interface HistoryQuery {
  /** Each must be in the topic, name, directory or branch, in any case. */
  words?: readonly string[];
  /** An agent's id or alias. */
  agent?: string;
}

const idOf = ({ conversation }: HistoryRecord): string => conversationKey(conversation);

/** @throws ApiError for an agent that neither an adapter nor a record knows. */
export async function searchHistory(
  records: readonly HistoryRecord[],
  { words = [], agent: asked }: HistoryQuery,
  sources: HistorySources,
): Promise<HistoryEntry[]> {
  const adapter = sources.adapters.find(({ id, aliases = [] }) =>
    [id, ...aliases].includes(asked ?? ""),
  );
  const agent = adapter?.id ?? asked;
  const chosen = records.filter(
    ({ conversation }) => agent === undefined || conversation.agent === agent,
  );
  if (asked !== undefined && !adapter && chosen.length === 0) {
    const known = sources.adapters.map(({ id }) => id).join(", ");
    throw new ApiError(
      "invalid_agent",
      `there is no agent ${plainText(asked)}; name one of ${known}`,
    );
  }
  const fold = (text: string): string => text.normalize().toLowerCase();
  const sought = words.flatMap((word) => fold(word).split(/\s+/));
  const topics = await readTopics(chosen, sources);
  const found = chosen.filter((record) => {
    const { name, label, cwd, branch } = record;
    const text = fold([topics.get(record), name ?? label, cwd, branch].join("\n"));
    return sought.every((word) => text.includes(word));
  });
  return entriesOf(found, records, topics, sources);
}

export async function describeRecords(
  records: readonly HistoryRecord[],
  sources: HistorySources,
): Promise<HistoryEntry[]> {
  return entriesOf(records, records, await readTopics(records, sources), sources);
}

/** @param all The records from whose ids each short id must differ. */
function entriesOf(
  records: readonly HistoryRecord[],
  all: readonly HistoryRecord[],
  topics: ReadonlyMap<HistoryRecord, string>,
  sources: HistorySources,
): Promise<HistoryEntry[]> {
  const shortIds = shorten(all.map(idOf));
  const entries = records.map(async (record): Promise<HistoryEntry> => {
    const {
      conversation,
      name,
      label,
      cwd,
      branch,
      session,
      pane_id,
      started_at_ms,
      active_at_ms,
    } = record;
    const id = idOf(record);
    return {
      id,
      short_id: shortIds.get(id) ?? id,
      agent: conversation.agent,
      state: (await isRunning(record, sources.inspector)) ? "running" : "exited",
      topic: topics.get(record),
      name: name ?? label,
      cwd,
      branch,
      profile: conversation.launch?.profile,
      flags: conversation.launch?.flags ?? [],
      session,
      pane_id,
      started_at_ms,
      active_at_ms,
    };
  });
  return Promise.all(entries);
}

/** Whether the process that had it open is still there, with or without its server. */
export async function isRunning(
  { process }: HistoryRecord,
  inspector: ProcessInspector,
): Promise<boolean> {
  return process !== undefined && inspector.stillRuns(process.pid, process.started);
}

/**
 * The first record with this id, else with this name, else the only one whose id starts so.
 * @throws ApiError
 */
export function findRecord(
  records: readonly HistoryRecord[],
  target: string,
  { byName = false } = {},
): HistoryRecord {
  const named = byName ? records : [];
  const exact =
    records.find((record) => idOf(record) === target) ??
    named.find(({ name, label }) => name === target || label === target);
  if (exact) return exact;
  const shown = `"${plainText(target)}"`;
  const fitting = records.filter((record) => target !== "" && idOf(record).startsWith(target));
  const ids = [...new Set(fitting.map(idOf))];
  if (!fitting[0]) {
    const what = byName ? "id or name" : "id";
    throw new ApiError(
      "conversation_not_found",
      `no conversation in the history has the ${what} ${shown}`,
    );
  }
  if (ids.length === 1) return fitting[0];
  const some = ids.slice(0, NAMED_CANDIDATES).join(", ");
  throw new ApiError(
    "conversation_ambiguous",
    `${ids.length} ids start with ${shown}, such as ${some}`,
  );
}

/** For each id, its shortest start that no other has. Some agents' ids begin with the time. */
function shorten(ids: readonly string[]): Map<string, string> {
  const sorted = [...new Set(ids)].sort();
  const shortIds = sorted.map((id, index) => {
    const neighbours = [sorted[index - 1], sorted[index + 1]];
    let length = SHORTEST_ID;
    while (length < id.length && neighbours.some((other) => other?.startsWith(id.slice(0, length))))
      length++;
    return [id, id.slice(0, length)] as const;
  });
  return new Map(shortIds);
}

/** Asks each adapter once for each of its accounts. */
async function readTopics(
  records: readonly HistoryRecord[],
  { adapters, env }: HistorySources,
): Promise<Map<HistoryRecord, string>> {
  const batches = new Map<
    string,
    { adapter: IntegrationAdapter; saved: Environment; members: HistoryRecord[] }
  >();
  for (const record of records) {
    const { agent, launch } = record.conversation;
    const adapter = adapters.find(({ id }) => id === agent);
    if (!adapter) continue;
    const saved = launch ? savedVariables(launch, adapter.restore) : {};
    const key = JSON.stringify([agent, Object.entries(saved)]);
    const batch = batches.get(key) ?? { adapter, saved, members: [] };
    batches.set(key, batch);
    batch.members.push(record);
  }
  const topics = new Map<HistoryRecord, string>();
  for (const { adapter, saved, members } of batches.values()) {
    const conversations = members.map(({ conversation }) => recordedAt(conversation));
    // An added adapter that fails costs its own topics, and no more.
    const found = await adapter
      .readTopics?.({ conversations, env: { ...env, ...saved } })
      .catch(() => undefined);
    for (const [index, record] of members.entries()) {
      if (found?.[index]) topics.set(record, found[index]);
    }
  }
  return topics;
}
