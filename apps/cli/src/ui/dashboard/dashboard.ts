import { nextInNeed, type PaneInfo } from "@nagi/protocol/client";
import { describePrefix, prefixClash } from "@nagi/server/config";
import { ensureServer } from "../../commands/server/background.js";
import { uiSettings } from "../context.js";
import type { DashboardDestination } from "../destination.js";
import { isBack, type Key, move, type Page, type Scene, type Stage } from "../draw/scene.js";
import { isPrefixTaken } from "../outer-tmux.js";
import { gap, type Line, paragraph, span, spread, tilde, widthOf } from "../text.js";
import { ALARM, type Hint, KEY, MUTED, tally, WARNING } from "../theme.js";
import { closeDialog, type Dialog, renameDialog } from "./dialogs.js";
import { firstSteps, serverLost } from "./empty.js";
import { helpDialog } from "./help.js";
import { Preview } from "./preview.js";
import { startDialog } from "./start-dialog.js";
import { paneTable } from "./table.js";

/** A server that is stopping still looks present for a moment, and must not be hammered. */
const REOPEN_DELAY_MS = 1000;
/** The heading of the preview, and enough of the screen to see a question. */
const LEAST_PREVIEW = 6;

/** Every pane by workspace, with a preview of the selected one. */
export class Dashboard implements Scene {
  readonly #stage: Stage;
  readonly #preview: Preview;
  readonly #from: string | undefined;
  #selectedId: string | undefined;
  /** Where the selection was, for when its pane closes. */
  #index = 0;
  #dialog: Dialog | undefined;
  #reopenAt: number | undefined;
  #second = 0;
  #prefix = "";
  #warnings: readonly string[] = [];

  constructor(stage: Stage, { select, from, help, notice, reopen }: DashboardDestination) {
    this.#stage = stage;
    this.#preview = new Preview(stage);
    this.#selectedId = select;
    this.#from = from;
    if (help) this.#showHelp(() => this.#goBack());
    if (reopen) this.#reopenAt = performance.now() + REOPEN_DELAY_MS;
    if (notice) stage.say(notice, MUTED);
    void this.#readNotes();
  }

  refresh(): void {
    const pane = this.#selected();
    if (!pane) return;
    if (performance.now() > (this.#reopenAt ?? Infinity)) this.#open(pane);
    void this.#preview.refresh(pane);
    const second = Math.floor(Date.now() / 1000);
    if (second !== this.#second) this.#stage.redraw();
    this.#second = second;
  }

  view(width: number): Page {
    const { board, within } = this.#stage;
    const quit: Hint = ["q", within === "popup" ? "back" : "quit"];
    if (!board.server) {
      return {
        header: [span(" nagi ", KEY), gap(1), span(" server lost ", ALARM)],
        body: (height) => serverLost(width, height),
        hints: [["Enter", "start the server"], quit],
      };
    }
    const pane = this.#selected();
    const notes = pane && this.#reopenAt ? ["Reconnecting to the pane…"] : this.#warnings;
    const forPane: Hint[] = [
      ["↑↓", "select", "optional"],
      ["Enter", "open"],
      ["n", "next"],
    ];
    const changing: Hint[] = [
      ["r", "rename"],
      ["x", "close"],
    ];
    return {
      header: this.#header(width),
      body: (height) => (pane ? this.#body(pane, width, height) : firstSteps(width, height)),
      footer: notes.flatMap((text) => paragraph(tilde(text), width, WARNING)),
      hints: [
        ...(pane ? forPane : []),
        ["c", "new"],
        ...(pane ? changing : []),
        ["s", "settings"],
        ["?", "keys", "optional"],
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
      if (isBack(key)) stage.leave({ to: "exit" });
      if (key.name !== "enter") return;
      stage.say("Starting the server…", MUTED);
      await ensureServer(stage.paths);
      stage.say("", MUTED);
      return this.#readNotes();
    }
    this.#reopenAt = undefined;
    if (this.#dialog) {
      if (await this.#dialog.press(key)) this.#dialog = undefined;
      return;
    }
    const pane = this.#selected();
    const back: DashboardDestination = { to: "dashboard", select: pane?.pane_id, from: this.#from };
    if (key.name === "escape") this.#goBack();
    else if (key.name === "q") stage.leave({ to: "exit" });
    else if (key.name === "?") this.#showHelp();
    else if (key.name === "s") stage.leave({ to: "settings", back });
    else if (key.name === "c" || (key.name === "enter" && !pane)) {
      this.#dialog = await startDialog(stage, pane);
    } else if (pane) this.#pressOn(pane, key);
  }

  #pressOn(pane: PaneInfo, { name }: Key): void {
    const stage = this.#stage;
    const { panes, workspaces } = stage.board;
    if (name === "enter") this.#open(pane);
    else if (name === "r") this.#dialog = renameDialog(stage, pane);
    else if (name === "x") this.#dialog = closeDialog(stage, pane);
    else if (name === "n" || name === "tab") {
      const next = nextInNeed(panes, ({ agent_status }) => agent_status, pane);
      if (!next) stage.say("No agent needs attention.", MUTED);
      this.#select(next);
    } else if (/^[1-9]$/.test(name)) {
      const id = workspaces[Number(name) - 1]?.workspace_id;
      this.#select(panes.find(({ workspace_id }) => workspace_id === id));
    } else this.#select(panes[move(name, this.#index, panes.length) ?? -1]);
  }

  /** Esc is a way back, so it does not leave Nagi just because the pane has gone. */
  #goBack(): void {
    const stage = this.#stage;
    const pane = stage.board.pane(this.#from);
    if (pane) this.#open(pane);
    else if (this.#from) stage.say(`Pane ${this.#from} has closed. Press q to leave.`, MUTED);
    else stage.leave({ to: "exit" });
  }

  #showHelp(closed = (): void => {}): void {
    this.#dialog = helpDialog(this.#stage, () => this.#prefix, closed);
  }

  #open({ pane_id }: PaneInfo): void {
    this.#stage.leave({ to: "pane", paneId: pane_id });
  }

  #select(pane: PaneInfo | undefined): void {
    if (!pane) return;
    this.#selectedId = pane.pane_id;
    this.refresh();
  }

  /** The selection stays on its pane while others come and go. */
  #selected(): PaneInfo | undefined {
    const { panes } = this.#stage.board;
    const id = this.#selectedId;
    const pane =
      panes.find(({ pane_id, focused }) => (id === undefined ? focused : pane_id === id)) ??
      panes[Math.min(this.#index, panes.length - 1)];
    if (pane) {
      this.#selectedId = pane.pane_id;
      this.#index = panes.indexOf(pane);
    }
    return pane;
  }

  async #readNotes(): Promise<void> {
    const { client, paths, redraw } = this.#stage;
    const prefix = describePrefix((await uiSettings(paths)).prefix);
    this.#prefix = prefix.label;
    const clash = (await isPrefixTaken(this.#stage, prefix)) ? [prefixClash(prefix.label)] : [];
    const info = await client.request("server.info", {}).catch(() => undefined);
    this.#warnings = [...clash, ...(info?.server.warnings.slice(0, 2) ?? [])];
    redraw();
  }

  #header(width: number): Line {
    const { board, paths, within } = this.#stage;
    const name = span(paths.session ? ` nagi · ${paths.session} ` : " nagi ", KEY);
    const left = [name, gap(1), ...tally(board.panes, ["blocked", "done", "working", "idle"])];
    const right = [span(`${this.#prefix} a`, KEY), span(" returns here from a pane ", MUTED)];
    const teaches = within === "terminal" && this.#prefix && board.panes.length > 0;
    return teaches && widthOf([...left, ...right]) < width ? spread(left, right, width) : left;
  }

  #body(pane: PaneInfo, width: number, height: number): Line[] {
    const most = Math.max(3, Math.min(height - LEAST_PREVIEW, Math.ceil(height * 0.6)));
    const table = paneTable(this.#stage.board, pane, { width, height: most, now: Date.now() });
    const top = height - table.length > 2 * LEAST_PREVIEW ? [...table, []] : table;
    return [...top, ...this.#preview.view(pane, width, height - top.length)];
  }
}
