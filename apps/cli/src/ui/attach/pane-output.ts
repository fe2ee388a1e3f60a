// biome-ignore-all lint/suspicious/noControlCharactersInRegex: this file reads escape sequences

/** A sequence that the end of the text cuts short. */
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|[\]P_^X][^\x07\x18\x1b]*\x1b?|[ -/]*)$/;
/** An image or a clipboard's content may be longer, and is then passed on as it comes. */
const MAX_HELD = 256 * 1024;
const OF_INTEREST = /\x1b(?:[78c]|\[!p|\[(\??)([\d;]*)([HJdfhlrsu]))/g;
const OTHER_SCREEN = ["47", "1047", "1049"];
/** A cursor that is not restored within this is taken for abandoned. */
const SAVED_MS = 3000;

const REPORT_FOCUS = "\x1b[?1004h";

/**
 * Prepares a pane's output for the user's terminal. What it returns never ends inside an escape
 * sequence, so a notification may follow. With `rows` set, the program is kept within that many
 * rows by a scrolling region, and the row below them is Nagi's.
 */
export class PaneOutput {
  /** Whether the program may have erased Nagi's row. The caller resets it. */
  damaged = true;
  #held = "";
  #savedUntil = 0;
  #justRestored = false;

  constructor(public rows: number | undefined) {}

  /** The program will want its saved cursor back, and drawing Nagi's row would overwrite that. */
  get cursorSaved(): boolean {
    return performance.now() < this.#savedUntil;
  }

  pass(chunk: string): string {
    const text = this.#held + chunk;
    const unfinished = UNFINISHED.exec(text)?.[0] ?? "";
    this.#held = unfinished.length > MAX_HELD ? "" : unfinished;
    return text
      .slice(0, text.length - this.#held.length)
      .replace(OF_INTEREST, (sequence, mark = "", numbers = "", final = sequence.at(-1)) => {
        const modes: string[] = mark ? numbers.split(";") : [];
        // Whether the user is looking matters to Nagi, even where the program does not care.
        const focus = "cp".includes(final) || (final === "l" && modes.includes("1004"));
        const kept = this.#confine(sequence, mark + final, numbers.split(";"));
        return focus ? kept + REPORT_FOCUS : kept;
      });
  }

  #confine(sequence: string, command: string, numbers: string[]): string {
    const { rows } = this;
    if (rows === undefined) return sequence;
    const [first = "", second = ""] = numbers;
    const afterRestore = this.#justRestored;
    this.#justRestored = command === "8" || command === "u";
    if (this.#justRestored) this.#savedUntil = 0;
    switch (command) {
      case "7":
      case "s":
        this.#savedUntil = performance.now() + SAVED_MS;
        return sequence;
      case "J":
      case "?J":
        // A progress display saves once, then restores and erases again and again.
        if (afterRestore) this.#savedUntil = performance.now() + SAVED_MS;
        this.damaged = true;
        return sequence;
      case "H":
      case "f":
      case "d":
        return Number(first) > rows ? sequence.replace(first, String(rows)) : sequence;
      case "r":
        return `\x1b[${Number(first) || 1};${Math.min(Number(second) || rows, rows)}r`;
      case "c":
      case "p":
        return sequence + this.#startOver(rows);
      case "?h":
      case "?l":
        if (!numbers.some((mode) => OTHER_SCREEN.includes(mode))) return sequence;
        return sequence + this.#startOver(rows);
      default:
        return sequence;
    }
  }

  #startOver(rows: number): string {
    this.damaged = true;
    this.#savedUntil = 0;
    return `\x1b7\x1b[1;${rows}r\x1b8`;
  }
}
