import {
  clip,
  clipStart,
  type Line,
  MAX_CHARACTER_LENGTH,
  span,
  withoutLastCharacter,
} from "../text.js";
import type { Key } from "./scene.js";

/** In UTF-16 units. However a prompt is encoded, it then fits a request. */
const MAX_LENGTH = { line: 4096, lines: 150_000 };

/** Text that the user edits on one row, with a shell's keys. */
export class TextField {
  #before: string;
  #after = "";

  constructor(
    text = "",
    private readonly holds: "line" | "lines" = "line",
  ) {
    this.#before = text;
  }

  get text(): string {
    return this.#before + this.#after;
  }

  press({ name, text }: Pick<Key, "name" | "text">): void {
    const all = this.text;
    const moveTo = (at: number): void => {
      this.#before = all.slice(0, at);
      this.#after = all.slice(at);
    };
    if (name === "backspace") this.#before = withoutLastCharacter(this.#before);
    else if (name === "delete") this.#after = this.#after.slice(this.#next.length);
    else if (name === "ctrl+u") this.#before = "";
    else if (name === "ctrl+w") this.#before = this.#before.replace(/[^\s/]*[\s/]*$/, "");
    else if (name === "left") moveTo(withoutLastCharacter(this.#before).length);
    else if (name === "right") moveTo(this.#before.length + this.#next.length);
    else if (name === "home" || name === "ctrl+a") moveTo(0);
    else if (name === "end" || name === "ctrl+e") moveTo(all.length);
    else if (name === "alt+enter") this.#insert(this.holds === "lines" ? "\n" : "");
    else if (name !== "paste") this.#insert(text);
    else if (this.holds === "line") this.#insert(text.replace(/\p{Cc}+/gu, " ").trim());
    else this.#insert(text.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\n\t]/gu, ""));
  }

  #insert(text: string): void {
    const limit = MAX_LENGTH[this.holds];
    if (text && this.text.length + text.length > limit) {
      throw new Error(`That is too long: this field takes ${limit} characters.`);
    }
    this.#before += text;
  }

  view(width: number): Line {
    const next = this.#next;
    const most = width * MAX_CHARACTER_LENGTH;
    const flat = (text: string): string => text.replaceAll("\n", "↵").replaceAll("\t", " ");
    const before = clipStart(span(flat(this.#before.slice(-most))), width - (next ? 4 : 1));
    const cursor = span(flat(next) || " ", { inverse: true });
    return clip([before, cursor, span(flat(this.#after.slice(next.length, most)))], width);
  }

  get #next(): string {
    return new Intl.Segmenter().segment(this.#after).containing(0)?.segment ?? "";
  }
}
