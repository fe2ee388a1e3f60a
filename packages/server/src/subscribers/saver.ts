import { describeLivePane, writeLivePanes } from "../conversations/live-file.js";
import { writeSession } from "../conversations/session-file.js";
import { FORMAT_VERSION, type SavedSession } from "../conversations/session-format.js";
import { isBusy } from "../model/status.js";
import { toDoOf } from "../model/to-do.js";
import { FORGET_MS } from "../model/tracked-state.js";
import { Alarm, type Clock } from "../support/clock.js";
import type { Log } from "../support/log.js";
import { messageOf } from "../support/server-error.js";
import { shareRuns } from "../support/turns.js";
import type { TrackedChange } from "../tracking/tracker.js";
import type { Pane, Workspace, WorkspaceChange } from "../workspaces/pane.js";
import type { Registry } from "../workspaces/registry.js";
import type { History } from "./history.js";

const LAYOUT_DELAY_MS = 250;
const LIVE_DELAY_MS = 25;
const RETRY_MS = 5000;

export interface SaverFiles {
  session: string;
  live: string;
  /** False once another server uses these files. */
  owned(): boolean;
}

/** Decides when the registry is written, so that many changes cost one write. */
export class Saver {
  /** Panes that died unasked or did not start, and until when the file keeps them. */
  readonly #departed = new Map<Pane, number>();
  readonly #flushSession = shareRuns(() => this.#writeSession());
  readonly #flushLive = shareRuns(() => this.#writeLive());
  readonly #sessionAlarm: Alarm;
  readonly #liveAlarm: Alarm;
  #changes = 0;
  #savedChanges = 0;
  #savedText: string | undefined;
  /** A registry that is being filled or emptied must not replace the file. */
  #paused = true;
  #liveUnsaved = false;
  #endPause = (): void => undefined;
  #resumed = this.#nextResume();

  constructor(
    private readonly registry: Registry,
    private readonly history: History,
    readonly files: SaverFiles,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.#sessionAlarm = new Alarm(clock, () => void this.#flushSession());
    this.#liveAlarm = new Alarm(clock, () => void this.#flushLive());
  }

  /** Whether a change to the panes or their conversations has yet to reach the disk. */
  get unsaved(): boolean {
    return this.#changes !== this.#savedChanges;
  }

  /** Pending from a pause, as at the start, until what happened meanwhile has been written. */
  get resumed(): Promise<void> {
    return this.#resumed;
  }

  /** @param adoptable Whether the agent would outlive this server, so that its status is worth saving. */
  agentChanged(change: TrackedChange, adoptable: boolean): void {
    const { type, agent } = change;
    if (this.registry.guests.has(agent.id)) return;
    const flipped = type === "status" && isBusy(change.from.status) !== isBusy(change.to.status);
    // The to-do list is written at once, but no report waits for that.
    if (type === "attention" || (flipped && agent.state.conversation)) void this.#flushSession();
    if (type === "conversation") this.#saveNow();
    if (type === "directory") this.#saveSoon();
    if (type === "run" || type === "processes") this.#saveLive();
    if (type === "evidence" && adoptable) this.#saveLive();
  }

  workspaceChanged(change: WorkspaceChange): void {
    const { type } = change;
    if ("pane" in change && change.pane.guest) return;
    if ("keep" in change && change.keep) {
      // A pane that died stays in the file until the server has clearly outlived it.
      const until = change.keep === "awhile" ? this.clock.now() + FORGET_MS : Infinity;
      this.#departed.set(change.pane, until);
    }
    if (type === "pane_claimed" || type === "pane_closed") this.#saveNow();
    if (type === "rearranged" || type === "pane_dropped") this.#saveSoon();
    if (type === "pane_opened" || type === "pane_closed") this.#saveLive();
  }

  historyChanged(): void {
    void this.#flushSession();
  }

  /** Writes the session even if it has not changed. */
  rewrite(): void {
    this.#savedText = undefined;
    this.#saveNow();
  }

  /** Resolves when all changes so far are on disk, with the reason if they cannot be. */
  saved(): Promise<string | undefined> {
    return this.#flushSession();
  }

  async resume(): Promise<void> {
    this.#paused = false;
    await Promise.all([this.#flushSession(), this.#flushLive()]);
    this.#endPause();
  }

  /** Writes both files a last time, and then nothing until {@link resume}. */
  async pause(): Promise<SavedSession> {
    for (const pane of this.#departed.keys()) this.#departed.set(pane, Infinity);
    // Written even if unchanged, so that the copy kept of the save before is complete too.
    await this.#flushSession();
    this.#savedText = undefined;
    await Promise.all([this.#flushSession(), this.#flushLive()]);
    this.#paused = true;
    this.#resumed = this.#nextResume();
    const saved = this.#snapshot();
    this.#departed.clear();
    return saved;
  }

  async close(): Promise<void> {
    this.#sessionAlarm.stop();
    this.#liveAlarm.stop();
    await this.pause();
  }

  #saveNow(): void {
    this.#changes++;
    void this.#flushSession();
  }

  /** For a change that can wait for others. */
  #saveSoon(): void {
    this.#sessionAlarm.setBy(this.clock.now() + LAYOUT_DELAY_MS);
  }

  #saveLive(): void {
    this.#liveUnsaved = true;
    this.#liveAlarm.setBy(this.clock.now() + LIVE_DELAY_MS);
  }

  #nextResume(): Promise<void> {
    return new Promise((resolve) => {
      this.#endPause = resolve;
    });
  }

  #snapshot(): SavedSession {
    const { workspaces, nextWorkspace, focused } = this.registry;
    const members = new Map<Workspace, Pane[]>(workspaces.map((each) => [each, [...each.panes]]));
    for (const pane of this.#departed.keys()) {
      members.set(pane.workspace, [...(members.get(pane.workspace) ?? []), pane]);
    }
    const { enabled, exited } = this.history;
    return {
      version: FORMAT_VERSION,
      next_workspace: nextWorkspace,
      focused_workspace: focused?.id,
      workspaces: [...members].map(([workspace, list]) => ({
        id: workspace.id,
        label: workspace.label,
        next_pane: workspace.nextPane,
        active_pane: workspace.activePane?.id,
        layout: workspace.layout,
        panes: list.map(({ id, label, name, agentNames, agent: { state } }) => ({
          id,
          cwd: state.facts.cwd,
          label,
          name,
          agent_names: agentNames.length > 0 ? [...agentNames] : undefined,
          session: state.conversation,
          ...toDoOf(state),
        })),
      })),
      exited: enabled && exited.size > 0 ? [...exited.keys()] : undefined,
    };
  }

  async #writeSession(): Promise<string | undefined> {
    // Whoever finds a conversation on disk must also find the process that has it open.
    if (this.#liveUnsaved) await this.#flushLive();
    // Nothing may be awaited from here to the snapshot: a pause lets go of the departed panes.
    if (this.#paused) return undefined;
    if (!this.files.owned()) return "Another server has taken over the saved session.";
    for (const [pane, until] of this.#departed) {
      if (until <= this.clock.now()) this.#departed.delete(pane);
      else if (until < Infinity) this.#sessionAlarm.setBy(until);
    }
    const changes = this.#changes;
    const text = `${JSON.stringify(this.#snapshot(), undefined, 2)}\n`;
    // What the text no longer holds must be in the history first.
    if (!(await this.history.flush())) this.#sessionAlarm.setBy(this.clock.now() + RETRY_MS);
    try {
      if (text !== this.#savedText) await writeSession(this.files.session, text);
    } catch (error) {
      const fault = `Cannot save the session to ${this.files.session}: ${messageOf(error)}. Changes will be lost at a restart until it can be written.`;
      this.log.warn("session:write", fault);
      this.#sessionAlarm.setBy(this.clock.now() + RETRY_MS);
      return fault;
    }
    this.#savedText = text;
    this.#savedChanges = changes;
    this.log.withdraw("session:write");
    return undefined;
  }

  async #writeLive(): Promise<void> {
    if (this.#paused || !this.files.owned()) return;
    this.#liveUnsaved = false;
    try {
      const agents = this.registry.listPanes().map(({ agent }) => agent);
      await writeLivePanes(this.files.live, agents.map(describeLivePane));
      this.log.withdraw("session:live");
    } catch (error) {
      this.log.warn("session:live", `Cannot write ${this.files.live}: ${messageOf(error)}.`);
      this.#liveAlarm.setBy(this.clock.now() + RETRY_MS);
    }
  }
}
