import { hasWords, tilde } from "../text.js";
import { groupOf, type Row } from "./rows.js";

/** After a key, rows stay where they are for this long. */
const HOLD_MS = 1500;

/** A line of the list: a heading, or the place of a row. The row is absent once it has gone. */
export type Slot = { heading: string } | { id: string; row?: Row };

/** The order of the rows and the selection. The order changes only while the user's hands are still. */
export class RowList {
  #slots: Slot[] = [];
  #rows: readonly Row[] = [];
  #selectedId: string | undefined;
  #heldUntil = 0;
  #filter = "";

  get slots(): readonly Slot[] {
    return this.#slots;
  }

  get rows(): readonly Row[] {
    return this.#rows;
  }

  get selected(): Row | undefined {
    return this.rows.find(({ id }) => id === this.#selectedId);
  }

  get filter(): string {
    return this.#filter;
  }

  /** The list changes at once, and the first match is selected. */
  set filter(words: string) {
    this.#filter = words;
    this.#heldUntil = 0;
    this.#slots = [];
    this.#rows = [];
    if (words) this.#selectedId = undefined;
  }

  select(id: string | undefined): void {
    this.#selectedId = id ?? this.#selectedId;
  }

  hold(): void {
    this.#heldUntil = performance.now() + HOLD_MS;
  }

  /** Takes in the present facts, and sorts if it may. The selection stays on its row. */
  update(sorted: readonly Row[], maySort: boolean): void {
    const before = this.rows;
    const held = before.length > 0 && (!maySort || performance.now() < this.#heldUntil);
    const wanted = this.#filter ? sorted.filter((row) => matches(row, this.#filter)) : sorted;
    this.#slots = held ? inPlace(this.#slots, sorted, wanted) : grouped(wanted);
    this.#rows = this.#slots.flatMap((slot) => ("id" in slot && slot.row) || []);
    if (this.selected) return;
    const { rows } = this;
    const at = before.findIndex(({ id }) => id === this.#selectedId);
    this.select(rows[Math.max(0, Math.min(at, rows.length - 1))]?.id);
  }
}

function grouped(rows: readonly Row[]): Slot[] {
  return rows.flatMap((row, at) => {
    const above = rows[at - 1];
    const slot = { id: row.id, row };
    return above && groupOf(above) === groupOf(row) ? [slot] : [{ heading: groupOf(row) }, slot];
  });
}

/** A row that has gone leaves a gap, and a new one joins at the end. */
function inPlace(slots: readonly Slot[], all: readonly Row[], wanted: readonly Row[]): Slot[] {
  const byId = new Map(all.map((row) => [row.id, row]));
  const placed = new Set(slots.map((slot) => "id" in slot && slot.id));
  return [
    ...slots.map((slot) => ("id" in slot ? { id: slot.id, row: byId.get(slot.id) } : slot)),
    ...grouped(wanted.filter(({ id }) => !placed.has(id))),
  ];
}

function matches(row: Row, words: string): boolean {
  const { name, agent, place, directory, workspace, need, pane, left } = row;
  const where = [workspace, pane?.pane_id, place, tilde(directory)];
  const { title, topic = left?.topic, summary, message, tokens = {} } = pane ?? {};
  const about = [title, topic, summary, message, ...Object.values(tokens)];
  return hasWords([name, agent, pane?.agent, need, left?.state, ...where, ...about], words);
}
