import { setTimeout as delay } from "node:timers/promises";
import type { Standing } from "@nagi/protocol";
import type { PaneDecoration, WorkspaceDecoration } from "../engine.js";
import * as look from "./appearance.js";
import type { ControlClient } from "./control-client.js";
import type { Roster, TmuxPane } from "./roster.js";

/** tmux goes over every window for each option that is set, and a status can change without end. */
const GAP_MS = 100;

/** Keeps borders, tabs and totals up to date. A first change goes out at once; of a burst, the last. */
export class Decorations {
  private readonly panes = new Map<string, PaneDecoration>();
  private readonly workspaces = new Map<string, WorkspaceDecoration>();
  /** What each pane's border, and its workspace's tab, was last set to. */
  private readonly borders = new WeakMap<TmuxPane, string>();
  private readonly tabs = new WeakMap<TmuxPane, string>();
  private readonly numbers = new WeakMap<TmuxPane, number>();
  private readonly statuses = new WeakMap<TmuxPane, Standing | undefined>();
  private totals: string | undefined;
  private due = false;
  private sending = false;

  constructor(
    private readonly client: ControlClient,
    private readonly roster: Roster,
  ) {}

  setPane(paneId: string, decoration: PaneDecoration): void {
    this.panes.set(paneId, decoration);
    this.update();
  }

  setWorkspace(workspaceId: string, decoration: WorkspaceDecoration): void {
    this.workspaces.set(workspaceId, decoration);
    this.update();
  }

  /** Also for when panes may have gone, which changes the totals. */
  update(): void {
    this.due = true;
    if (!this.sending) void this.sendAll();
  }

  /** Sends what is waiting, and resolves when tmux has taken it. */
  async flush(): Promise<void> {
    const sent: Promise<void>[] = [];
    for (const [paneId, decoration] of this.panes) {
      const pane = this.roster.get(paneId);
      const text = look.borderText(decoration);
      if (pane) this.statuses.set(pane, decoration.need ?? decoration.status);
      if (!pane || this.borders.get(pane) === text) continue;
      this.borders.set(pane, text);
      sent.push(this.client.attempt(["set", "-p", "-t", pane.id, look.BORDER_OPTION, text]));
    }
    for (const [workspaceId, decoration] of this.workspaces) {
      const [pane] = this.roster.inWorkspace(workspaceId);
      const { number } = decoration;
      if (pane && number !== undefined && this.numbers.get(pane) !== number) {
        this.numbers.set(pane, number);
        sent.push(
          this.client.attempt(["set", "-w", "-t", pane.window, look.NUMBER_OPTION, `${number}`]),
        );
      }
      const text = look.tabText(decoration);
      if (!pane || this.tabs.get(pane) === text) continue;
      this.tabs.set(pane, text);
      sent.push(this.client.attempt(["set", "-w", "-t", pane.window, "--", look.TAB_OPTION, text]));
    }
    this.panes.clear();
    this.workspaces.clear();
    this.due = false;
    await Promise.all([...sent, this.sendTotals()]);
  }

  private async sendTotals(): Promise<void> {
    const statuses = this.roster.all().map((pane) => this.statuses.get(pane));
    const totals = look.totalsText(statuses, true);
    if (totals === this.totals) return;
    this.totals = totals;
    await Promise.all([
      this.client.attempt(["set", "-g", look.TOTALS_OPTIONS.wide, totals]),
      this.client.attempt([
        "set",
        "-g",
        look.TOTALS_OPTIONS.narrow,
        look.totalsText(statuses, false),
      ]),
    ]);
  }

  private async sendAll(): Promise<void> {
    this.sending = true;
    // A pane's change is followed by its workspace's.
    await Promise.resolve();
    while (this.due) {
      await this.flush();
      await delay(GAP_MS, undefined, { ref: false });
    }
    this.sending = false;
  }
}
