import { type Line, span } from "../text.js";
import { MUTED } from "../theme.js";

/** How many rows a key scrolls by. Nothing if it is not such a key. */
export function scrollStep(name: string, page: number): number | undefined {
  const on = { " ": page, pagedown: page, wheeldown: 3, down: 1, j: 1, J: 1 };
  const back = { b: -page, pageup: -page, wheelup: -3, up: -1, k: -1, K: -1 };
  return new Map(Object.entries({ ...on, ...back })).get(name);
}

/** A window on text that may be long. Rows are laid out only as far as they are looked at. */
export class Scroll {
  readonly #rows: Line[] = [];
  #top = 0;
  /** How many rows have been on screen, from the first on. */
  #shown = 0;
  #ended = false;

  constructor(private readonly source: Iterator<Line>) {}

  /** Whether every row has been on screen. */
  get shownWhole(): boolean {
    return this.#ended && this.#shown >= this.#rows.length;
  }

  /** It goes no further than what has been drawn, so keys that come in a burst skip no row. */
  move(rows: number): void {
    this.#top = Math.max(0, Math.min(this.#top + rows, this.#shown));
  }

  view(height: number): Line[] {
    if (height < 1) return [];
    while (!this.#ended && this.#rows.length <= this.#top + height) {
      const next = this.source.next();
      if (next.done) this.#ended = true;
      else this.#rows.push(next.value);
    }
    this.#top = Math.max(0, Math.min(this.#top, this.#rows.length - height));
    const more = this.#top + height < this.#rows.length;
    const rows = this.#rows.slice(this.#top, this.#top + height - Number(more));
    this.#shown = Math.max(this.#shown, this.#top + rows.length);
    return more ? [...rows, [span(" ↓ more (Space)", MUTED)]] : rows;
  }
}
