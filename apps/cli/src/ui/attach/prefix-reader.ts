import type { Prefix } from "@nagi/server/config";

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
// biome-ignore lint/suspicious/noControlCharactersInRegex: it splits terminal input
const TOKEN = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b[^\x1b]|./gsu;
/** The kitty protocol's form of a key, and xterm's. */
const KITTY =
  /^\[(?<code>\d+)(?::(?<shifted>\d*))?[\d:]*(?:;(?<modifiers>\d*)(?::(?<event>\d))?[\d;:]*)?u$/;
const XTERM = /^\[27;(?<modifiers>\d+);(?<code>\d+)~$/;
/** Focus and mouse reports, answers to queries, and releases of keys that have no code point. */
const NO_KEY = /^\[([IO]|[<>?].*|.*:3[A-Z~]|\d+;\d+R)$/;
const SHIFT = 1;
const LOCK_MODIFIERS = 64 + 128;
const MODIFIER_KEYS = { first: 57_441, last: 57_454 };

/** Text for the pane, or the key that followed the prefix. */
export type Typed = { text: string } | { command: string };

/** Picks Nagi's keys out of what the user types, in any key protocol that the program has chosen. */
export class PrefixReader {
  /** The prefix was the last key. */
  armed = false;
  #pasting = false;
  /** The end of the last input, in which a paste's marker may have begun. */
  #tail = "";

  constructor(private readonly prefix: Prefix) {}

  read(input: string): Typed[] {
    const typed: Typed[] = [];
    for (const [token] of input.matchAll(TOKEN)) {
      const next = this.#take(token);
      const last = typed.at(-1);
      // A paste must arrive in one piece: some agents tell it from typing by that alone.
      if (next && last && "text" in next && "text" in last) last.text += next.text;
      else if (next) typed.push(next);
    }
    return typed;
  }

  #take(token: string): Typed | undefined {
    this.#tail = (this.#tail + token).slice(-PASTE_END.length);
    if (this.#pasting || this.#tail === PASTE_START) {
      this.#pasting = this.#tail !== PASTE_END;
      this.armed = false;
      return { text: token };
    }
    const sequence = token.startsWith("\x1b") ? token.slice(1) : "";
    const fields = (KITTY.exec(sequence) ?? XTERM.exec(sequence))?.groups;
    const code = Number(fields?.code);
    const modifiers = (Number(fields?.modifiers || 1) - 1) & ~LOCK_MODIFIERS;
    const isModifier = code >= MODIFIER_KEYS.first && code <= MODIFIER_KEYS.last;
    if (fields?.event === "3" || isModifier || NO_KEY.test(sequence)) return { text: token };

    const { prefix } = this;
    if (token === prefix.bytes || (code === prefix.code && modifiers === prefix.modifiers)) {
      this.armed = !this.armed;
      return this.armed ? undefined : { text: token };
    }
    if (!this.armed) return { text: token };
    this.armed = false;
    // With Shift, xterm's form holds the character typed. Kitty's holds the key, and may hold both.
    const shifted = Number(sequence.endsWith("~") ? code : fields?.shifted);
    const character = modifiers === 0 ? code : modifiers === SHIFT && shifted;
    return { command: character ? String.fromCharCode(character) : token };
  }
}
