import { clip, clipStart, type Line, span, withoutLastCharacter } from "../text.js";
import type { Key } from "./scene.js";

const MAX_LENGTH = 4096;

/** One line of text that the user edits, with a shell's keys. */
export class TextField {
  #before: string;
  #after = "";

  constructor(text = "") {
    this.#before = text;
  }

  get text(): string {
    return this.#before + this.#after;
  }

  press({ name, text }: Key): void {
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
    else if (all.length + text.length <= MAX_LENGTH) this.#before += text;
  }

  view(width: number): Line {
    const next = this.#next;
    const before = clipStart(span(this.#before), width - (next ? 4 : 1));
    const cursor = span(next || " ", { inverse: true });
    return clip([before, cursor, span(this.#after.slice(next.length))], width);
  }

  get #next(): string {
    return new Intl.Segmenter().segment(this.#after).containing(0)?.segment ?? "";
  }
}
