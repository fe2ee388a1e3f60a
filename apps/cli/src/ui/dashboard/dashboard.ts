import { ensureServer } from "../../commands/server/background.js";
import { viewRestored } from "../../commands/server/manage.js";
import { isInOwnTmux, isInPopup } from "../context.js";
import type { DashboardDestination, Destination } from "../destination.js";
import { isBack, type Key, type Page, type Scene, type Stage } from "../draw/scene.js";
import { notSent, type Unsent } from "../outbox.js";
import { hostOf, outsideOf } from "../pane-facts.js";
import { gap, paragraph, span, tilde } from "../text.js";
import { ALARM, GOOD, type Hint, KEY, MUTED, WARNING } from "../theme.js";
import { cutOffDialog, type Dialog } from "./dialogs.js";
import { firstSteps, serverLost } from "./empty.js";
import { absentHosts, header } from "./header.js";
import { helpDialog } from "./help.js";
import { historyDialog } from "./history-dialog.js";
import { Inbox } from "./inbox.js";
import { unsentDialog } from "./prompt-dialog.js";
import { type Row, waits } from "./rows.js";

/** A server that is stopping still looks present for a moment, and must not be hammered. */
const REOPEN_DELAY_MS = 1000;
const EXIT: Destination = { to: "exit" };

/** The inbox, with the dialogs over it and the ways out of it. */
export class Dashboard implements Scene {
  readonly usesMouse = true;
  readonly #stage: Stage;
  readonly #inbox: Inbox;
  readonly #from: string | undefined;
  /** Until there are rows: where to begin. */
  #start: DashboardDestination | undefined;
  #dialog: Dialog | undefined;
  #reopenAt: number | undefined;
  #second = 0;
  #warnings: readonly string[] = [];

  constructor(stage: Stage, start: DashboardDestination) {
    this.#stage = { ...stage, leave: (destination) => this.#leave(stage, destination) };
    this.#inbox = new Inbox(this.#stage);
    this.#start = start;
    this.#from = start.from;
    if (start.help) this.#showHelp(() => this.#goBack());
    if (start.history) this.#show(historyDialog(this.#stage, () => this.#stage.leave(EXIT)));
    if (start.cutOff) this.#show(cutOffDialog(start.cutOff));
    if (start.reopen) this.#reopenAt = performance.now() + REOPEN_DELAY_MS;
    if (start.notice) stage.say(start.notice, MUTED);
    stage.outbox.on("settled", this.#settled);
    void this.#readNotes();
  }

  close(): void {
    this.#show(undefined);
    this.#stage.outbox.off("settled", this.#settled);
  }

  refresh(): void {
    this.#update(false);
    const row = this.#inbox.list.selected;
    if (!row) return;
    if (row.pane && performance.now() > (this.#reopenAt ?? Infinity)) this.#open(row.id);
    this.#inbox.preview.refresh(row);
    const second = Math.floor(Date.now() / 1000);
    if (second !== this.#second) this.#stage.redraw();
    this.#second = second;
  }

  view(width: number): Page {
    const { board, within } = this.#stage;
    const inbox = this.#inbox;
    const quit: Hint = ["q", within === "popup" ? "back" : "quit"];
    const rows = this.#update(this.#dialog === undefined);
    if (!board.server) {
      inbox.preview.shown = undefined;
      return {
        header: [span(" nagi ", KEY), gap(1), span(" server lost ", ALARM)],
        body: (height) => serverLost(width, height),
        hints: [["Enter", "start the server"], quit],
      };
    }
    const any = rows.length > 0;
    const notes = any && this.#reopenAt ? ["Reconnecting to the pane…"] : this.#warnings;
    return {
      header: header(this.#stage, rows, inbox.list.filter, width),
      body: (height) => (any ? inbox.view(width, height) : firstSteps(width, height)),
      footer: [
        ...notes.flatMap((text) => paragraph(tilde(text), width, WARNING)),
        ...absentHosts(board.hosts, width),
      ],
      hints: [
        ...inbox.hints,
        ["c", "new"],
        ["h", "history", "optional"],
        ...(any ? [] : [["s", "settings"] as const]),
        ["?", "keys"],
        ...(board.pane(this.#from) ? [["Esc", "back", "optional"] as const] : []),
        quit,
      ],
      ...this.#dialog?.view(width),
    };
  }

  async press(key: Key): Promise<void> {
    const stage = this.#stage;
    this.#warnings = [];
    if (!stage.board.server) {
      if (isBack(key)) stage.leave(EXIT);
      if (key.name !== "enter") return;
      stage.say("Starting the server…", MUTED);
      const reopenAt = this.#reopenAt;
      this.#reopenAt = undefined;
      const restored = viewRestored((await ensureServer(stage.paths)).info).trim();
      stage.say(restored, MUTED);
      // A pane would cover the news of what came back.
      if (!restored) this.#reopenAt = reopenAt;
      return this.#readNotes();
    }
    this.#reopenAt = undefined;
    this.#inbox.list.hold();
    const dialog = this.#dialog;
    if (!dialog) await this.#pressOnList(key);
    else {
      const next = await dialog.press(key);
      if (next && dialog === this.#dialog) this.#show(next === true ? undefined : next);
    }
    this.refresh();
  }

  async #pressOnList(key: Key): Promise<void> {
    const stage = this.#stage;
    const { list } = this.#inbox;
    const { selected } = list;
    const back: DashboardDestination = { to: "dashboard", select: selected?.id, from: this.#from };
    if (key.name === "escape" && list.filter) list.filter = "";
    else if (key.name === "escape") this.#goBack();
    else if (key.name === "q") stage.leave(EXIT);
    else if (key.name === "?") this.#showHelp();
    else if (key.name === "h") this.#show(historyDialog(stage));
    else if (key.name === "s") stage.leave({ to: "settings", back });
    else if (key.name === "c" || (key.name === "enter" && !selected && !list.filter)) {
      const { startDialog } = await import("./start-dialog.js");
      this.#show(await startDialog(stage, selected?.pane?.host ? undefined : selected));
    } else {
      const dialog = await this.#inbox.press(key);
      if (dialog) this.#show(dialog);
    }
  }

  /** It opens on the row asked for, else on the most urgent, else on where the user is. */
  #update(maySort: boolean): Row[] {
    const rows = this.#inbox.update(maySort);
    if (!this.#start || rows.length === 0) return rows;
    const { select, near = this.#from, reopen } = this.#start;
    const first = [
      rows.find(({ id }) => id === select),
      reopen ? undefined : rows.find(waits),
      rows.find(({ id }) => id === near),
      rows.find(({ pane }) => pane?.focused),
    ].find(Boolean);
    this.#inbox.list.select(first?.id);
    this.#start = undefined;
    return rows;
  }

  #show(dialog: Dialog | undefined): void {
    this.#dialog?.close?.();
    this.#dialog = dialog;
  }

  /** Prompts that are not yet sent end with this process, which only a terminal's pane keeps alive. */
  #leave({ leave, outbox, within, board }: Stage, destination: Destination): void {
    const toOwnPane = destination.to === "pane" && !hostOf(destination.paneId);
    const isOutside = toOwnPane && outsideOf(board.pane(destination.paneId)) !== undefined;
    const goesAway = isOutside ? isInPopup({ within }) : toOwnPane && within !== "terminal";
    const ends = destination.to === "exit" || goesAway;
    if (!ends || !board.server || outbox.all.length === 0) leave(destination);
    else this.#show(unsentDialog(this.#stage, () => leave(destination)));
  }

  readonly #settled = (prompt: Unsent, sent: boolean): void => {
    const { name, reason } = prompt;
    const { say } = this.#stage;
    if (!sent) say(`${notSent(prompt)} to ${name}: ${reason}. Your text is kept.`, WARNING);
    else if (reason) say(`Typed into ${name}, but ${reason}.`, WARNING);
    else say(`Sent to ${name}.`, GOOD);
  };

  /** Esc is a way back, so it does not leave Nagi just because the pane has gone. */
  #goBack(): void {
    const stage = this.#stage;
    if (!this.#from) stage.leave(EXIT);
    else if (stage.board.pane(this.#from)) this.#open(this.#from);
    else stage.say(`Pane ${this.#from} has closed. Press q to leave.`, MUTED);
  }

  #showHelp(closed = (): void => {}): void {
    this.#show(helpDialog(this.#stage, closed));
  }

  #open(paneId: string): void {
    this.#stage.leave({ to: "pane", paneId });
  }

  async #readNotes(): Promise<void> {
    const { client, redraw } = this.#stage;
    const clash = isInOwnTmux(this.#stage)
      ? await (await import("../ui-settings.js")).prefixWarnings(this.#stage)
      : [];
    const info = await client.request("server.info", {}).catch(() => undefined);
    this.#warnings = [...clash, ...(info?.server.warnings.slice(0, 2) ?? [])];
    redraw();
  }
}
