import { type HistoryRecord, RECORD_VERSION, recordKey } from "../conversations/history-format.js";
import { isRunning } from "../conversations/history-search.js";
import type { HistoryStore } from "../conversations/history-store.js";
import { hasConversationOpen } from "../model/conversation.js";
import { isBusy } from "../model/status.js";
import { toDoOf } from "../model/to-do.js";
import type { Conversation } from "../model/tracked-state.js";
import type { ProcessInspector } from "../process/inspector.js";
import { Feed } from "../support/feed.js";
import { messageOf } from "../support/server-error.js";
import type { Knowledge } from "../tracking/senses.js";
import type { TrackedChange } from "../tracking/tracker.js";
import type { Pane, WorkspaceChange } from "../workspaces/pane.js";

const MAX_EXITED = 50;

/** A conversation as a pane has it. */
export interface Kept {
  key: string;
  record: HistoryRecord;
  open: boolean;
  /** Why it was not resumed, while it is not open. */
  fault?: string;
}

interface Update extends Kept {
  /** Something happened in it, so it moves to the top. */
  active: boolean;
  /** The user opened it, which outweighs an earlier wish to forget it. */
  opened: boolean;
}

/** Follows the panes' conversations into the history, and remembers whose agents have exited. */
export class History {
  /** `records`: there is something to {@link flush}. `left`: the agents that have left are others. */
  readonly changes = new Feed<"records" | "left">();
  readonly #kept = new Map<Pane, Kept>();
  readonly #exited = new Map<string, HistoryRecord>();
  readonly #unsaved = new Map<string, Update>();

  constructor(
    readonly store: HistoryStore,
    private readonly knowledge: Knowledge,
  ) {}

  get kept(): ReadonlyMap<Pane, Kept> {
    return this.#kept;
  }

  /** By key, oldest first. */
  get exited(): ReadonlyMap<string, HistoryRecord> {
    return this.#exited;
  }

  get enabled(): boolean {
    return this.knowledge.settings.config.history.enabled;
  }

  agentChanged(change: TrackedChange, pane: Pane | undefined): void {
    if (!pane) return;
    // Details change all the time, and a record holds only one of them.
    const { branch } = pane.agent.state.facts;
    if (change.type === "details" && branch === this.#kept.get(pane)?.record.branch) return;
    const wasBusy = change.type === "status" && isBusy(change.from.status);
    // It holds nothing of what happens within a turn.
    if (!wasBusy || !isBusy(change.to.status)) this.follow(pane, wasBusy);
  }

  workspaceChanged(change: WorkspaceChange): void {
    if (change.type === "pane_opened" || change.type === "pane_updated") this.follow(change.pane);
    if (change.type !== "pane_closed" && change.type !== "pane_dropped") return;
    const { pane, keep } = change;
    // An agent that is no longer watched runs on, and its record must go on saying so.
    if (pane.guest && !keep) this.#kept.delete(pane);
    const last = this.#kept.get(pane);
    if (last) last.record.interrupted = isCutOff(pane);
    this.#letGo(pane);
    if (change.type === "pane_dropped") return;
    if (keep && last) this.#addExited(last);
    // Closing a pane says that the user is done with it.
    for (const [key, { pane_id }] of keep ? [] : this.#exited) {
      if (pane_id === pane.id) this.dismiss(key);
    }
  }

  /** Takes note of the conversation that a pane has now. */
  follow(pane: Pane, active = false): void {
    const { state, watched } = pane.agent;
    const known = this.#kept.get(pane);
    const conversation = state.conversation?.fresh ? undefined : state.conversation;
    const next = conversation && this.#describe(pane, conversation, known);
    const last = known?.key === next?.key ? known : undefined;
    if (!last) this.#letGo(pane);
    if (!next || (!active && JSON.stringify(next) === JSON.stringify(last))) return;

    const opened = !last && watched && state.confirmed;
    const exited = last?.open === true && !next.open;
    const moved = active || opened || exited;
    if (moved) next.record.active_at_ms = pane.agent.clock.wall();
    this.#kept.set(pane, next);
    this.#queue({ ...next, active: moved, opened });
    if (exited) this.#addExited(next);
    if (next.open) this.dismiss(next.key);
    if (!next.open || last?.open === false) this.changes.publish("left");
  }

  /** Brings back the agents that had exited under the last server. */
  recall(keys: readonly string[]): void {
    for (const key of keys) {
      const record = this.store.read(key);
      if (record) this.#exited.set(key, record);
    }
  }

  /** Lists conversations as exited, unless their processes run on. */
  async offer(conversations: readonly Conversation[], inspector: ProcessInspector): Promise<void> {
    for (const key of conversations.map(recordKey)) {
      const record = this.store.read(key);
      const isOpen = [...this.#kept.values()].some((kept) => kept.key === key && kept.open);
      if (record && !isOpen && !(await isRunning(record, inspector))) {
        this.#addExited({ key, record, open: false });
      }
    }
  }

  dismiss(key: string): void {
    if (this.#exited.delete(key)) this.changes.publish("left");
  }

  /** Writes all that has changed so far, one call at a time. @returns Whether it could. */
  async flush(): Promise<boolean> {
    const { log } = this.knowledge;
    let grown = false;
    try {
      for (const [key, update] of [...this.#unsaved]) {
        if (update.opened && this.enabled) this.store.allow(key);
        grown = (await this.store.update(key, (stored) => this.#merge(update, stored))) || grown;
        if (this.#unsaved.get(key) === update) this.#unsaved.delete(key);
      }
      if (grown) this.store.prune(new Set([...this.#kept.values()].map(({ key }) => key)));
    } catch (error) {
      log.warn(
        "history:write",
        `Cannot save the history in ${this.store.folder}: ${messageOf(error)}. Conversations that leave their panes will be lost at a restart until it can be written.`,
      );
      return false;
    }
    log.withdraw("history:write");
    return true;
  }

  #describe(pane: Pane, conversation: Conversation, known: Kept | undefined): Kept {
    const { state, rootPid, clock } = pane.agent;
    const { facts } = state;
    const key = known?.record.conversation === conversation ? known.key : recordKey(conversation);
    const last = known?.key === key ? known.record : undefined;
    const open = hasConversationOpen(state);
    const pid = state.run?.pid ?? rootPid;
    const started = open ? facts.startTimes[pid] : undefined;
    const record: HistoryRecord = {
      version: RECORD_VERSION,
      conversation,
      // A new agent may take the name from this pane.
      name: pane.name ?? last?.name,
      label: pane.label,
      cwd: conversation.launch?.cwd ?? facts.cwd,
      branch: (open ? facts.branch : undefined) ?? last?.branch,
      session: this.store.session,
      pane_id: pane.id,
      process: started === undefined ? undefined : { pid, started },
      interrupted: open ? undefined : isCutOff(pane),
      started_at_ms: last?.started_at_ms ?? clock.wall(),
      active_at_ms: last?.active_at_ms ?? clock.wall(),
    };
    return { key, record, open, fault: open ? undefined : facts.resumeFault };
  }

  #letGo(pane: Pane): void {
    const last = this.#kept.get(pane);
    if (!last) return;
    this.#kept.delete(pane);
    const active_at_ms = last.open ? pane.agent.clock.wall() : last.record.active_at_ms;
    const record = { ...last.record, process: undefined, active_at_ms };
    this.#queue({ key: last.key, record, open: false, active: last.open, opened: false });
    if (!last.open) this.changes.publish("left");
  }

  #queue(update: Update): void {
    const earlier = this.#unsaved.get(update.key);
    // Of two panes that have one conversation, the one that runs it counts.
    if (earlier?.open && !update.open && earlier.record.pane_id !== update.record.pane_id) return;
    const { active = false, opened = false } = earlier ?? {};
    this.#unsaved.set(update.key, {
      ...update,
      active: update.active || active,
      opened: update.opened || opened,
    });
    this.changes.publish("records");
  }

  #merge(
    { record, open, active }: Update,
    stored: HistoryRecord | undefined,
  ): HistoryRecord | undefined {
    const isOurs = stored?.session === record.session && stored?.pane_id === record.pane_id;
    if (stored && !isOurs && !open && (stored.process || !active)) return undefined;
    // Even with the history off, a record must not go on saying that it runs.
    if (!this.enabled) return stored && !open ? { ...stored, process: undefined } : undefined;
    if (!stored) return record;
    return {
      ...record,
      name: record.name ?? stored.name,
      branch: record.branch ?? stored.branch,
      started_at_ms: stored.started_at_ms,
      active_at_ms: active ? record.active_at_ms : stored.active_at_ms,
    };
  }

  #addExited({ key, record }: Kept): void {
    this.#exited.delete(key);
    this.#exited.set(key, { ...record, process: undefined });
    for (const oldest of [...this.#exited.keys()].slice(0, -MAX_EXITED))
      this.#exited.delete(oldest);
    this.changes.publish("left");
  }
}

function isCutOff({ agent }: Pane): true | undefined {
  return toDoOf(agent.state).turn !== undefined || undefined;
}
