import type { Environment } from "@nagi/core";
import { isBusy } from "../model/status.js";
import type { ProcessInspector } from "../process/inspector.js";
import type { ProcessRow } from "../process/process-table.js";
import { labelForDirectory } from "../support/paths.js";
import type { GuestPane } from "../terminals/guest/guest-pane.js";
import { Daemons } from "../tracking/daemon-status.js";
import { hasBecomeShell } from "../tracking/foreground-group.js";
import { OwnStatus } from "../tracking/own-status.js";
import type { Knowledge } from "../tracking/senses.js";
import type { TrackedChange, Tracker } from "../tracking/tracker.js";
import type { Pane } from "../workspaces/pane.js";
import type { Registry } from "../workspaces/registry.js";
import type { Found } from "./examine.js";
import { recalledState, type SavedGuest } from "./saved-guests.js";
import { TmuxPanes } from "./tmux-panes.js";

interface Guest {
  found: Found;
  pane: Pane;
  terminal: GuestPane | undefined;
}

/** The rows of the agents outside Nagi's panes. A row lasts as long as its one process. */
export class Guests {
  readonly #byId = new Map<string, Guest>();
  readonly #tmux: TmuxPanes;
  readonly #daemons: Daemons;

  constructor(
    private readonly registry: Registry,
    private readonly tracker: Tracker,
    private readonly inspector: ProcessInspector,
    private readonly knowledge: Knowledge,
  ) {
    const hasKeyboard = async (found: Found): Promise<boolean> =>
      (await this.#processOf(found)) !== undefined &&
      inspector.inForeground(found.rootPid, found.pid);
    this.#tmux = new TmuxPanes(tracker.clock, hasKeyboard, knowledge.env.PATH);
    this.#daemons = new Daemons(tracker, knowledge);
  }

  get panes(): Pane[] {
    return [...this.#byId.values()].map(({ pane }) => pane);
  }

  /** The row of which this is one of the agent's own processes. */
  withPid(pid: number): Pane | undefined {
    return [...this.#byId.values()].find(({ found, pane }) =>
      [found.pid, found.innerPid, pane.agent.state.run?.hookParent].includes(pid),
    )?.pane;
  }

  /** Gives an agent its row, unless it has one. */
  async admit(found: Found, saved: SavedGuest | undefined): Promise<void> {
    const { registry, inspector, knowledge } = this;
    const { id, pid, innerPid, rootPid, outerPid } = found;
    if (this.#byId.has(id)) return;
    const cwd = (await inspector.source.cwd(pid)) ?? "/";
    const startedAt = (await inspector.source.startedAt?.(pid)) ?? this.tracker.clock.wall();
    const agent = this.tracker.add(id, cwd);
    const adapter = knowledge.settings.catalog.find(found.agent)?.adapter;
    if (saved) agent.dispatch({ type: "recall", known: recalledState(saved, !!adapter?.events) });
    const terminal = this.#tmux.open(found, agent);
    const pane = registry.addGuest(agent, labelForDirectory(cwd), {
      label: saved?.label,
      guest: { terminal },
    });
    const guest = { found, pane, terminal };
    this.#byId.set(id, guest);

    const { HOME, SHELL = knowledge.env.SHELL } = found.env;
    const defaultEnv = (): Environment => ({ ...knowledge.env, HOME, SHELL });
    const processes = { rootPid, inspector, defaultEnv, only: { pid, innerPid, outerPid } };
    // A daemon notices its clients, so it is asked only where no screen can be.
    const status =
      adapter?.daemon && !terminal
        ? this.#daemons.sourceFor(agent, adapter, startedAt)
        : adapter?.statusFile && new OwnStatus(agent.clock, processes, knowledge);
    agent.watch({ screen: terminal, keyboard: terminal, processes, status });
    registry.announceGuest(pane);
    await agent.refresh().finally(() => agent.state.run || this.#remove(guest, "left"));
  }

  /** Takes away the rows of agents that have ended, and notices those that were suspended. */
  async check(which: "all" | "busy"): Promise<void> {
    const due = [...this.#byId.values()].filter(
      ({ pane }) => which === "all" || isBusy(pane.agent.state.shown.status),
    );
    await Promise.all(due.map((guest) => this.#check(guest)));
  }

  agentChanged({ type, agent }: TrackedChange): void {
    if (type === "run") this.#daemons.runChanged(agent);
    const guest = this.#byId.get(agent.id);
    if (!guest) return;
    // The other subscribers have yet to hear of the end.
    if (type === "run" && !agent.state.run) queueMicrotask(() => this.#remove(guest, "left"));
    if (type === "attention") guest.terminal?.tmux.heard();
    // Without a screen nothing else would have its directory read again.
    if (type === "status" && !guest.terminal) agent.output();
  }

  /** Stops following every agent. Their rows stay as they are. */
  pause(): void {
    for (const guest of this.#byId.values()) this.#letGo(guest);
  }

  /** Takes every row away. The agents run on, so none is shown as having left. */
  clear(): void {
    for (const guest of this.#byId.values()) this.#remove(guest, "unwatched");
  }

  /** The agent's process, unless the agent has ended. */
  async #processOf({ pid, started }: Found): Promise<ProcessRow | undefined> {
    const { inspector, knowledge } = this;
    const { source } = inspector;
    const [row, startTime] = await Promise.all([source.row(pid), source.startTime(pid)]);
    if (!row || row.state === "gone" || row.foregroundPgid <= 0 || startTime !== started)
      return undefined;
    const { adapters } = knowledge.settings.catalog;
    return (await hasBecomeShell(inspector, adapters, row)) ? undefined : row;
  }

  async #check({ found, pane: { agent } }: Guest): Promise<void> {
    const row = await this.#processOf(found);
    if (!agent.watched) return;
    if (!row) {
      agent.dispatch({ type: "exit" });
      return;
    }
    const inFront = row.pgid === row.foregroundPgid;
    if (inFront === Boolean(agent.state.run?.suspended)) agent.output();
  }

  #letGo({ pane, terminal }: Guest): void {
    pane.agent.stop();
    if (terminal) this.#tmux.close(terminal);
  }

  #remove(guest: Guest, why: "left" | "unwatched"): void {
    if (this.#byId.get(guest.found.id) !== guest) return;
    this.#byId.delete(guest.found.id);
    this.#letGo(guest);
    this.registry.closeGuest(guest.pane, why === "left");
  }
}
