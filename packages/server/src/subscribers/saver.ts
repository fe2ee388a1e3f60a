import { describeLivePane, writeLivePanes } from "../conversations/live-file.js";
import { writeSession } from "../conversations/session-file.js";
import { FORMAT_VERSION, type SavedSession } from "../conversations/session-format.js";
import { FORGET_MS } from "../model/tracked-state.js";
import { Batch } from "../support/batch.js";
import { Alarm } from "../support/clock.js";
import type { Log } from "../support/log.js";
import { messageOf } from "../support/server-error.js";
import type { Pane } from "../tracking/tracked-agent.js";
import type { Registry, Workspace } from "../workspaces/registry.js";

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
  readonly #registry: Registry;
  readonly #files: SaverFiles;
  readonly #log: Log;
  /** Panes that died unasked or did not start, and until when the file keeps them. */
  readonly #departed = new Map<Pane, number>();
  readonly #session = new Batch(() => this.#writeSession());
  readonly #live = new Batch(() => this.#writeLive());
  readonly #sessionAlarm = new Alarm(() => void this.#session.run());
  readonly #liveAlarm = new Alarm(() => void this.#live.run());
  #changes = 0;
  #savedChanges = 0;
  #savedText: string | undefined;
  #fault: string | undefined;
  /** A registry that is being filled or emptied must not replace the file. */
  #paused = true;
  #liveUnsaved = false;
  #endPause = (): void => undefined;
  #resumed = this.#nextResume();

  constructor(registry: Registry, files: SaverFiles, log: Log) {
    this.#registry = registry;
    this.#files = files;
    this.#log = log;
  }

  /** Whether a change to the panes or their sessions has yet to reach the disk. */
  get unsaved(): boolean {
    return this.#changes !== this.#savedChanges;
  }

  /** Why the last write failed, until one succeeds. */
  get fault(): string | undefined {
    return this.#fault;
  }

  /** Pending from a pause, as at the start, until what happened meanwhile has been written. */
  get resumed(): Promise<void> {
    return this.#resumed;
  }

  /** Notes a change that must not be lost, and starts to write it. */
  sessionChanged(): void {
    this.#changes++;
    void this.#session.run();
  }

  /** Notes a change that can wait for others, such as a directory or the focus. */
  layoutChanged(): void {
    this.#sessionAlarm.setBy(performance.now() + LAYOUT_DELAY_MS);
  }

  /** Writes the session even if it has not changed. */
  rewrite(): void {
    this.#savedText = undefined;
    this.sessionChanged();
  }

  liveChanged(): void {
    this.#liveUnsaved = true;
    this.#liveAlarm.setBy(performance.now() + LIVE_DELAY_MS);
  }

  /** Resolves when all changes so far are on disk, with the reason if they cannot be. */
  saved(): Promise<string | undefined> {
    return this.#session.run();
  }

  /** Keeps a dead pane in the file until the server has clearly outlived it. */
  keepAwhile(pane: Pane): void {
    this.#departed.set(pane, performance.now() + FORGET_MS);
  }

  /** Keeps a pane that could not be started in the file, for the next start. */
  keepForNextStart(pane: Pane): void {
    this.#departed.set(pane, Infinity);
  }

  async resume(): Promise<void> {
    this.#paused = false;
    await Promise.all([this.#session.run(), this.#live.run()]);
    this.#endPause();
  }

  /** Writes both files a last time, and then nothing until {@link resume}. */
  async pause(): Promise<SavedSession> {
    for (const pane of this.#departed.keys()) this.#departed.set(pane, Infinity);
    // Written even if unchanged, so that the copy kept of the save before is complete too.
    await this.#session.run();
    this.#savedText = undefined;
    await Promise.all([this.#session.run(), this.#live.run()]);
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

  #nextResume(): Promise<void> {
    return new Promise((resolve) => {
      this.#endPause = resolve;
    });
  }

  #snapshot(): SavedSession {
    const { panes, nextWorkspace, focused } = this.#registry;
    const members = new Map<Workspace, Pane[]>();
    for (const workspace of this.#registry.workspaces.values()) members.set(workspace, []);
    for (const pane of [...panes.values(), ...this.#departed.keys()]) {
      const list = members.get(pane.workspace) ?? [];
      list.push(pane);
      members.set(pane.workspace, list);
    }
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
        panes: list.map(({ id, cwd, label, name, agentNames, state }) => ({
          id,
          cwd,
          label,
          name,
          agent_names: agentNames.length > 0 ? [...agentNames] : undefined,
          session: state.session,
        })),
      })),
    };
  }

  async #writeSession(): Promise<string | undefined> {
    // Whoever finds a session on disk must also find the process that has it open.
    if (this.#liveUnsaved) await this.#live.run();
    // Nothing may be awaited from here to the snapshot: a pause lets go of the departed panes.
    if (this.#paused) return undefined;
    if (!this.#files.owned()) return "Another server has taken over the saved session.";
    for (const [pane, until] of this.#departed) {
      if (until <= performance.now()) this.#departed.delete(pane);
      else if (until < Infinity) this.#sessionAlarm.setBy(until);
    }
    const changes = this.#changes;
    const text = `${JSON.stringify(this.#snapshot(), undefined, 2)}\n`;
    try {
      if (text !== this.#savedText) await writeSession(this.#files.session, text);
    } catch (error) {
      const fault = `Cannot save the session to ${this.#files.session}: ${messageOf(error)}. Changes will be lost at a restart until it can be written.`;
      this.#log.warn("session:write", fault);
      this.#sessionAlarm.setBy(performance.now() + RETRY_MS);
      this.#fault = fault;
      return fault;
    }
    this.#fault = undefined;
    this.#savedText = text;
    this.#savedChanges = changes;
    this.#log.withdraw("session:write");
    return undefined;
  }

  async #writeLive(): Promise<void> {
    if (this.#paused || !this.#files.owned()) return;
    this.#liveUnsaved = false;
    try {
      await writeLivePanes(this.#files.live, this.#registry.listPanes().map(describeLivePane));
      this.#log.withdraw("session:live");
    } catch (error) {
      this.#log.warn("session:live", `Cannot write ${this.#files.live}: ${messageOf(error)}.`);
      this.#liveAlarm.setBy(performance.now() + RETRY_MS);
    }
  }
}
