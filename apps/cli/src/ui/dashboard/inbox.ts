import { standingOf } from "@nagi/protocol/client";
import { type Key, move, type Stage } from "../draw/scene.js";
import { outsideOf } from "../pane-facts.js";
import { PATIENT } from "../patience.js";
import { type Line, paragraph } from "../text.js";
import { type Hint, MUTED } from "../theme.js";
import { answerDialog, GLANCE_MS } from "./answer-dialog.js";
import { closeDialog, type Dialog, renameDialog } from "./dialogs.js";
import { filterDialog } from "./header.js";
import { Preview } from "./preview.js";
import { OUT_OF_REACH } from "./preview-text.js";
import { promptDialog } from "./prompt-dialog.js";
import { resume } from "./resume.js";
import { RowList } from "./row-list.js";
import { type LeftRow, type PaneRow, type Row, rowsOf, waits } from "./rows.js";
import { Table } from "./table.js";

/** The heading of the preview, and enough below it for a short question. */
const LEAST_PREVIEW = 6;
const DOUBLE_CLICK_MS = 400;
/** These move the selection, although they scroll where there is no list. */
const LIST_KEYS = ["up", "down", "j", "k"];
const CONTINUE = "You were interrupted. Continue where you left off.";

/** The list and the preview, and the keys that act on a row. */
export class Inbox {
  readonly list: RowList = new RowList();
  readonly preview: Preview;
  readonly #table: Table;
  /** When the selection last moved on without a key that moves it. */
  #movedAt = -Infinity;
  #answeredAt = -Infinity;
  #click = { id: "", at: 0 };

  constructor(private readonly stage: Stage) {
    this.preview = new Preview(stage);
    this.#table = new Table(this.list, stage.outbox);
  }

  /** Takes in the board's facts, and gives all rows by need. */
  update(maySort: boolean): Row[] {
    const rows = rowsOf(this.stage.board);
    const before = this.list.selected;
    this.list.update(rows, maySort);
    if (before && before.id !== this.list.selected?.id) this.#movedAt = performance.now();
    return rows;
  }

  view(width: number, height: number): Line[] {
    const { selected, filter } = this.list;
    const most = Math.max(2, Math.min(height - LEAST_PREVIEW, Math.ceil(height * 0.55)));
    const table = this.#table.view(width, most);
    if (!selected) return paragraph(`Nothing matches "${filter}". Esc shows all.`, width, MUTED);
    const top = height - table.length > 2 * LEAST_PREVIEW ? [...table, []] : table;
    return [...top, ...this.preview.view(selected, width, height - top.length)];
  }

  get hints(): Hint[] {
    const row = this.list.selected;
    if (!row) return [];
    if (row.left) {
      const open: Hint[] = row.pane ? [["o", "open pane", "optional"]] : [];
      return [["Enter", "resume"], ["x", "dismiss"], ...open];
    }
    if (row.need === "stale") return [];
    const { agent, agent_status, answerable, place } = row.pane;
    const inReach = place !== "terminal";
    const hints: (Hint | false)[] = [
      agent_status === "blocked" && !!answerable && ["i", "answer"],
      inReach && isInterrupted(row) && ["C", "continue"],
      inReach && !!agent && ["p", "prompt"],
      inReach && ["Enter", "open"],
      !!agent && ["u", isUnread(row) ? "read" : "unread", "optional"],
    ];
    return hints.filter((hint) => hint !== false);
  }

  /** Gives the dialog that the key opens, if any. */
  async press(key: Key): Promise<Dialog | undefined> {
    const { list } = this;
    const row = list.selected;
    if (key.name === "/") return filterDialog(list, (arrow) => this.#move(arrow));
    if (!row) return undefined;
    if (key.name === "click") return this.#clickOn(this.#table.rowAt(key.row ?? -1), key.at);
    if (key.name === "enter")
      return row.left && this.#isBlind(key.at) ? undefined : this.#enter(row);
    if (key.name === "o") return row.pane ? this.#open(row) : this.#say("Its pane has closed.");
    // It opens on any row, since what the user types next would otherwise be taken for commands.
    if (key.name === "p") {
      const actions = { isBlind: (at: number) => this.#isBlind(at), sent: () => this.#moveOn(row) };
      return promptDialog(this.stage, row, actions);
    }
    if (row.need === "stale") return this.#move(key);
    return row.left ? this.#pressOnLeft(key, row) : this.#pressOnPane(key, row);
  }

  async #pressOnLeft(key: Key, { id, name, left, pane }: LeftRow): Promise<undefined> {
    const { client } = this.stage;
    if (key.name !== "x") return this.#move(key);
    if (this.#isBlind(key.at)) return undefined;
    await client.request("history.dismiss", { id: left.id }, PATIENT);
    if (pane?.unread) await client.request("agent.mark", { target: id, unread: false });
    return this.#say(`Dismissed ${name}. h opens the history.`);
  }

  async #pressOnPane(key: Key, row: PaneRow): Promise<Dialog | undefined> {
    const { stage, preview } = this;
    const moveOn = (): void => this.#moveOn(row);
    if (row.pane.place === "terminal" && ["i", "C", "v"].includes(key.name))
      return this.#say(OUT_OF_REACH);
    switch (key.name) {
      case "i":
        if (row.pane.agent_status !== "blocked") return this.#say(`${row.name} asks nothing.`);
        preview.showsScreen = false;
        return answerDialog(stage, row, preview, {
          open: () => this.#open(row),
          answered: () => {
            this.#answeredAt = performance.now();
            moveOn();
          },
        });
      case "r":
        return renameDialog(stage, row.pane);
      case "x":
        if (outsideOf(row.pane)) return this.#say("Nagi closes only its own panes.");
        return closeDialog(stage, row);
      case "C":
        if (!isInterrupted(row)) return this.#say(`${row.name} was not interrupted.`);
        if (this.#isBlind(key.at) || stage.outbox.for(row.id).some(isWaiting)) break;
        void stage.outbox.send({ paneId: row.id, name: row.name, text: CONTINUE });
        this.#say(`Telling ${row.name} to continue.`);
        moveOn();
        break;
      case "u":
        if (!row.pane.agent) return this.#say("Only an agent can be unread.");
        await stage.client.request("agent.mark", { target: row.id, unread: !isUnread(row) });
        break;
      case "v":
        preview.showsScreen = !preview.showsScreen;
        break;
      default:
        this.#move(key);
    }
    return undefined;
  }

  async #enter(row: Row): Promise<Dialog | undefined> {
    return row.left ? resume(this.stage, row.left) : this.#open(row);
  }

  #open({ id }: Row): undefined {
    this.stage.leave({ to: "pane", paneId: id });
  }

  #move(key: Key): undefined {
    const { list, stage } = this;
    const { name, row: line } = key;
    const { rows, selected } = list;
    const forList = line === undefined ? LIST_KEYS.includes(name) : line < this.#table.height;
    if (name === "n" || name === "tab") {
      const waiting = this.#waiting();
      const next =
        waiting[(waiting.findIndex(({ id }) => id === selected?.id) + 1) % waiting.length];
      if (!next) this.#say("No agent needs attention.");
      list.select(next?.id);
    } else if (/^[1-9]$/.test(name)) {
      const id = stage.board.workspaces[Number(name) - 1]?.workspace_id;
      // Just after an answer, a digit is that answer's key pressed twice.
      if (key.at > this.#answeredAt + GLANCE_MS)
        list.select(rows.find(({ pane }) => pane && pane.workspace_id === id)?.id);
    } else if (forList || !this.preview.scroll(name)) {
      const at = rows.findIndex(({ id }) => id === selected?.id);
      list.select(rows[move(name.replace("wheel", ""), at, rows.length) ?? -1]?.id);
    }
  }

  async #clickOn(row: Row | undefined, at: number): Promise<Dialog | undefined> {
    if (!row) return undefined;
    const twice = row.id === this.#click.id && at - this.#click.at < DOUBLE_CLICK_MS;
    this.#click = { id: row.id, at };
    this.list.select(row.id);
    return twice ? this.#enter(row) : undefined;
  }

  /** The listed rows that wait for the user, by their present need. */
  #waiting(): Row[] {
    const listed = new Set(this.list.rows.map(({ id }) => id));
    return rowsOf(this.stage.board).filter((row) => waits(row) && listed.has(row.id));
  }

  #moveOn(from: Row): void {
    const { outbox } = this.stage;
    const next = this.#waiting().find(
      ({ id }) => id !== from.id && !outbox.for(id).some(isWaiting),
    );
    this.list.select(next?.id);
    if (next) this.#movedAt = performance.now();
  }

  #isBlind(at: number): boolean {
    return at < this.#movedAt + GLANCE_MS;
  }

  #say(text: string): undefined {
    this.stage.say(text, MUTED);
  }
}

function isWaiting({ connection }: { connection?: unknown }): boolean {
  return connection !== undefined;
}

function isUnread({ pane }: PaneRow): boolean {
  return pane.unread === true || pane.agent_status === "done";
}

function isInterrupted({ pane }: PaneRow): boolean {
  return standingOf(pane) === "interrupted";
}
