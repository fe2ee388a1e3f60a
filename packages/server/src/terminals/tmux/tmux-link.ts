import { setTimeout as delay } from "node:timers/promises";
import { endTerminalProcesses } from "../../process/end-processes.js";
import { ProcessInspector } from "../../process/inspector.js";
import { takeTurns } from "../../support/turns.js";
import type { EngineHost, EngineOptions } from "../engine.js";
import { paneNotFound } from "../engine-error.js";
import { TmuxRefusal } from "./control-client.js";
import { Decorations } from "./decorations.js";
import { OutputFeed } from "./output-feed.js";
import { Roster, type TmuxPane } from "./roster.js";
import { type Snapshot, takeSnapshot } from "./snapshot.js";
import type { TmuxProgram } from "./tmux-program.js";
import { connectTmux, type TmuxServer } from "./tmux-server.js";

/** Notifications after which panes, layouts, focus or clients may differ. */
const CHANGE = /^(layout|(unlinked-)?window|sessions?|client)-/;
/** A burst of changes, such as a restore or a dragged border, is looked at this often. */
const LOOK_GAP_MS = 20;
/** A look lists every pane, so with many the gap grows, or a restore would take quadratic time. */
const GAP_PER_PANE_MS = 1.5;
const CHECK_MS = 1000;
/** Not a subscription: tmux 3.6a crashes if one falls due while its client is leaving. */
const DEAD_PANES = ["display", "-p", "#{W:#{P:#{?pane_dead,#{pane_id},}}}"];

/** The live connection to tmux: it hears of changes, looks at them one at a time, and ends. */
export class TmuxLink {
  readonly inspector = new ProcessInspector();
  readonly roster: Roster;
  readonly feed: OutputFeed;
  readonly decorations: Decorations;
  /** Set from `reportTo` until the link ends. */
  host: EngineHost | undefined;
  /** Runs tasks one after another, so that a look never sees half of a spawn. */
  readonly inTurn = takeTurns();
  private lookPlanned = false;
  private ended = false;
  private checks: NodeJS.Timeout | undefined;

  static async open(tmux: TmuxProgram, options: EngineOptions): Promise<TmuxLink> {
    let link: TmuxLink | undefined;
    const server = await connectTmux(tmux, options, (name) => link?.heard(name));
    link = new TmuxLink(tmux, server);
    try {
      await link.feed.client.ready;
      const snapshot = await settledSnapshot(server);
      if (snapshot) await link.roster.adopt(snapshot);
      return link;
    } catch (error) {
      await link.disconnect();
      throw error;
    }
  }

  private constructor(
    tmux: TmuxProgram,
    readonly server: TmuxServer,
  ) {
    this.roster = new Roster(server, this.inspector, () => this.host);
    this.decorations = new Decorations(server.client, this.roster);
    this.feed = new OutputFeed(tmux, {
      notification: (name) => this.heard(name),
      output: (id) => {
        const paneId = this.roster.paneIdOf(id);
        if (paneId) this.host?.output(paneId);
      },
    });
  }

  reportTo(host: EngineHost): void {
    if (this.ended) return;
    this.host = host;
    this.planLook();
    this.checks = setInterval(() => this.check().catch(() => {}), CHECK_MS).unref();
    void Promise.race([this.server.client.closed, this.feed.client.closed]).then(async () => {
      if (this.ended) return;
      this.ended = true;
      this.host = undefined;
      await this.disconnect();
      host.lost("the tmux server was stopped or killed");
    });
  }

  /** @throws EngineError (`pane_not_found`) if the pane has gone, before or meanwhile. */
  async on<T>(paneId: string, act: (pane: TmuxPane) => Promise<T>): Promise<T> {
    const pane = this.roster.get(paneId);
    if (!pane) throw paneNotFound(paneId);
    return act(pane).catch((error: unknown) => {
      const gone = error instanceof TmuxRefusal && /can't find|has exited/.test(error.message);
      throw gone ? paneNotFound(paneId) : error;
    });
  }

  inTurnOn<T>(paneId: string, act: (pane: TmuxPane) => Promise<T>): Promise<T> {
    return this.inTurn(() => this.on(paneId, act));
  }

  async close(panes: "end" | "keep"): Promise<void> {
    if (this.ended) return;
    this.ended = true;
    this.host = undefined;
    await this.inTurn(() => undefined);
    const pids = this.roster.all().map(({ info }) => info.pid);
    // A successor cuts our connections when it takes tmux over, and may have opened panes there.
    const cutOff = (): Promise<boolean> =>
      this.server.client.run(["has-session"]).then(
        () => false,
        () => true,
      );
    if (panes === "keep" && (pids.length > 0 || (await cutOff()))) {
      await this.decorations.flush();
      await this.server.ensureSocket().catch(() => {});
      await this.disconnect();
      return;
    }
    // tmux leads a session of its own, so it is waited for, and killed if need be, like the panes.
    await endTerminalProcesses(this.inspector, [...pids, this.server.pid], async () => {
      await this.feed.client.close();
      void this.server.client.attempt(["kill-server"]);
      await this.disconnect();
    });
  }

  private async disconnect(): Promise<void> {
    clearInterval(this.checks);
    await Promise.all([this.feed.client.close(), this.server.client.close()]);
    this.feed.retain(new Set());
  }

  /** Catches what tmux does not announce: a missed `pane-died`, and the loss of its socket. */
  private async check(): Promise<void> {
    const [dead] = await this.server.client.run(DEAD_PANES);
    if (dead) this.planLook();
    await this.server.ensureSocket();
  }

  private heard(notification: string): void {
    if (CHANGE.test(notification)) this.planLook();
  }

  private planLook(): void {
    if (this.lookPlanned || !this.host) return;
    this.lookPlanned = true;
    const gap = Math.max(LOOK_GAP_MS, this.roster.all().length * GAP_PER_PANE_MS);
    setTimeout(() => {
      // A look that fails changes nothing. If tmux has gone, its connection closes next.
      this.inTurn(() => this.look()).catch(() => {});
    }, gap);
  }

  private async look(): Promise<void> {
    this.lookPlanned = false;
    const snapshot = this.host && (await takeSnapshot(this.server.client));
    if (!snapshot) return;
    this.feed.retain(new Set(snapshot.panes.keys()));
    await this.roster.reconcile(snapshot);
    this.decorations.update();
  }
}

/** Gives tmux a moment to learn how its dead panes ended, which it can miss. */
async function settledSnapshot({ client, pid }: TmuxServer): Promise<Snapshot | undefined> {
  for (let tries = 10; ; tries--) {
    const snapshot = await takeSnapshot(client);
    const rows = [...(snapshot?.panes.values() ?? [])];
    if (tries === 0 || rows.every((row) => !row.dead || row.status !== undefined)) return snapshot;
    process.kill(pid, "SIGCHLD");
    await delay(LOOK_GAP_MS);
  }
}
