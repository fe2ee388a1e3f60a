import { ApiError, type Result } from "@nagi/protocol";
import { type HistoryRecord, newestFirst, recordKey } from "../conversations/history-format.js";
import {
  describeRecords,
  findRecord,
  type HistorySources,
  searchHistory,
} from "../conversations/history-search.js";
import { describePane } from "../subscribers/describe.js";
import type { History } from "../subscribers/history.js";
import type { Saver } from "../subscribers/saver.js";
import { plainText } from "../support/plain-text.js";
import type { Knowledge } from "../tracking/senses.js";
import type { Panes } from "../workspaces/panes.js";
import { type Handlers, type MethodsOf, OK } from "./handlers.js";
import { type Resumed, Resumer } from "./resumer.js";
import { findTarget } from "./target.js";

export function historyMethods(
  panes: Panes,
  history: History,
  saver: Saver,
  knowledge: Knowledge,
): Handlers<MethodsOf<"history."> | "agent.restart"> {
  const { registry, inspector } = panes;
  const { settings, env } = knowledge;
  const { store } = history;
  const resumer = new Resumer(panes, history, saver, knowledge);
  const sources = (): HistorySources => ({ adapters: settings.catalog.adapters, env, inspector });

  async function stored(): Promise<HistoryRecord[]> {
    await saver.saved();
    return store.list();
  }

  /** The agents that have left, by key, each with the reason if it is held. */
  function left(): Map<string, { record: HistoryRecord; fault?: string }> {
    const rows = new Map<string, { record: HistoryRecord; fault?: string }>();
    for (const [key, record] of history.exited) {
      // Another session may have forgotten it, or taken it over.
      const isGone =
        store.isForgotten(key) || (store.read(key) ?? record).session !== store.session;
      if (!isGone) rows.set(key, { record });
    }
    const kept = [...history.kept.values()];
    for (const each of kept) {
      const active_at_ms = (store.read(each.key) ?? each.record).active_at_ms;
      if (!each.open && (each.fault || !store.isForgotten(each.key)))
        rows.set(each.key, { ...each, record: { ...each.record, active_at_ms } });
    }
    for (const { key, open } of kept) if (open) rows.delete(key);
    return rows;
  }

  const leftRecords = (): HistoryRecord[] =>
    [...left().values()].map(({ record }) => record).sort(newestFirst);

  /** Takes away a conversation's row, and lets go of it in a pane that only keeps it. */
  function dismiss(key: string): void {
    history.dismiss(key);
    for (const [pane, kept] of [...history.kept]) {
      if (kept.key === key && !kept.open) pane.agent.dispatch({ type: "clear" });
    }
  }

  function describe({ pane, notes, wasRunning }: Resumed): Result<"agent.restart"> {
    const described = describePane(registry.pane(pane.id), settings);
    return { type: "conversation_resumed", pane: described, notes, was_running: wasRunning };
  }

  return {
    "history.list": async (query) => ({
      type: "history_list",
      conversations: await searchHistory(await stored(), query, sources()),
    }),
    "history.left": async () => {
      const rows = [...left().values()].sort((a, b) => newestFirst(a.record, b.record));
      const records = rows.map(({ record }) => record);
      const entries = await describeRecords(records, sources());
      const conversations = entries.map((entry, index) => {
        const reason = rows[index]?.fault;
        return { ...entry, state: reason ? ("held" as const) : ("exited" as const), reason };
      });
      return { type: "history_list", conversations };
    },
    "history.dismiss": async ({ id }) => {
      dismiss(recordKey(findRecord(leftRecords(), id).conversation));
      await saver.saved();
      return OK;
    },
    "history.forget": async ({ id }) => {
      const records = await stored();
      const chosen = id === undefined ? records : [findRecord(records, id)];
      const keys = chosen.map(({ conversation }) => recordKey(conversation));
      if (id === undefined) store.forgetAll();
      else for (const key of keys) store.forget(key);
      for (const key of keys) dismiss(key);
      await saver.saved();
      return { type: "history_forgotten", count: keys.length };
    },
    "history.resume": async ({ target, focus, origin, ...request }) => {
      const records = await stored();
      // What the panes have comes first: a name means the agent that has it now.
      const inPanes = [...history.kept.values()].map(({ record }) => record).sort(newestFirst);
      const record = findRecord([...inPanes, ...records, ...leftRecords()], target, {
        byName: true,
      });
      const outcome = await resumer.resume(record, request);
      if ("hold" in outcome) return { type: "conversation_held", hold: outcome.hold };
      if (focus) await panes.focus(outcome.pane, origin);
      return describe(outcome);
    },
    "agent.restart": async ({ target, caller_env }) => {
      const pane = findTarget(registry, settings.catalog, target);
      if (!pane)
        throw new ApiError("agent_not_found", `agent target ${plainText(target)} not found`);
      return describe(await resumer.restart(pane, caller_env));
    },
  };
}
