import type { Context } from "../context.js";
import type { Destination } from "../destination.js";
import type { Line, Style } from "../text.js";
import type { Hint } from "../theme.js";

/** A key press, a paste, a click or a turn of the wheel. */
export interface Key {
  /** A character, or a name such as `enter`, `escape`, `up`, `shift+tab`, `paste`, `click` or `wheelup`. */
  name: string;
  /** What it would type. */
  text: string;
  /** What the terminal sent for it. */
  raw: string;
  /** When it came, by `performance.now()`. It may be handled much later. */
  at: number;
  /** Where the mouse was. A scene gets it counted from the top of its body. */
  row?: number;
}

export interface Notice {
  text: string;
  style: Style;
}

/** What a scene shows. */
export interface Page {
  header: Line;
  /** Gets the number of rows that the rest leaves. */
  body(height: number): readonly Line[];
  /** Above the keys: a question, a field, or how the last step went. */
  footer?: readonly Line[];
  hints: readonly Hint[];
}

/**
 * A part of the UI that fills the terminal, such as the dashboard or the settings.
 * It holds its own state, and is drawn again after each key.
 */
export interface Scene {
  view(width: number): Page;
  /** The next key waits for this one. What it throws is shown above the keys. */
  press(key: Key): void | Promise<void>;
  /** Called several times a second. */
  refresh?(): void;
  /** Called once it has left. */
  close?(): void;
  readonly usesMouse?: boolean;
}

/** What a scene is given to work with. */
export interface Stage extends Context {
  redraw(): void;
  /** Shows a message above the keys, until the next key. */
  say(text: string, style: Style): void;
  leave(destination: Destination): void;
}

/** Where a key moves the selection in a list. Nothing if it is not such a key. */
export function move(name: string, at: number, count: number, page = 10): number | undefined {
  const steps = new Map(
    Object.entries({ up: -1, k: -1, down: 1, j: 1, pageup: -page, pagedown: page }),
  );
  const ends = new Map(Object.entries({ home: 0, g: 0, end: count, G: count }));
  const step = steps.get(name);
  const to = step === undefined ? ends.get(name) : at + step;
  return to === undefined ? undefined : Math.max(0, Math.min(to, count - 1));
}

export function isBack({ name }: Key): boolean {
  return name === "escape" || name === "q";
}
