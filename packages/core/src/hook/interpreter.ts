import type { Report } from "@nagi/protocol";
import type { IntegrationAdapter } from "../adapter.js";
import type { DroppedEvent } from "./drop-file.js";
import { reportsState } from "./event-table.js";
import { advance, type HookMemory, isMidTurn, toReports } from "./memory.js";
import { readEvent } from "./read-event.js";

export type { HookMemory };

/** Closed panes are never announced here, so the longest silent are forgotten. */
const MAX_PANES = 512;

/** Turns dropped events into the reports that the script would have sent over the socket. */
export interface HookInterpreter {
  /** Events must come in the order in which they happened. */
  interpret(paneId: string, dropped: DroppedEvent): { reports: Report[]; cwd?: string };
  /** What the next interpreter must be given to carry on in mid-turn. Plain JSON; mostly empty. */
  unfinished(): Record<string, HookMemory>;
}

/** `adapters` is asked at each event, since a host's adapters can change while it runs. */
export function createHookInterpreter(
  adapters: () => readonly Pick<IntegrationAdapter, "id" | "events">[],
  unfinished: Record<string, HookMemory> = {},
): HookInterpreter {
  const memories = new Map(Object.entries(unfinished));
  const midTurn = new Map(memories);
  let seq = 0n;

  function remember(key: string, memory: HookMemory): void {
    memories.delete(key);
    if (memory.length > 0) memories.set(key, memory);
    if (isMidTurn(memory)) midTurn.set(key, memory);
    else midTurn.delete(key);
    const [oldest = ""] = memories.keys();
    if (memories.size > MAX_PANES) remember(oldest, []);
  }

  return {
    interpret(
      paneId,
      { agent, env, ancestors, payload },
    ): ReturnType<HookInterpreter["interpret"]> {
      const table = adapters().find(({ id }) => id === agent)?.events;
      const event = table && readEvent(table, payload, env);
      if (!event) return { reports: [] };
      const key = `${agent} ${paneId}`;
      const [memory, outcome] = advance(memories.get(key) ?? [], event);
      if (reportsState(table)) remember(key, memory);
      // The same scale as the socket way, which a hook takes when the folder is gone.
      const now = BigInt(Date.now()) * 1_000_000n;
      seq = now > seq + 2n ? now : seq + 2n;
      const sender = { pane_id: paneId, source: `nagi:${agent}`, agent, seq, ancestors };
      return { reports: toReports(outcome, sender), cwd: event.cwd };
    },
    unfinished: () => Object.fromEntries(midTurn),
  };
}
