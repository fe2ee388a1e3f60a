import { EngineError } from "./engine-error.js";

/** A key press. `name` is one character, or a lower-case name such as `enter`. */
export interface Key {
  name: string;
  ctrl: boolean;
  alt: boolean;
  shift: boolean;
}

const tableOf = (entries: Record<string, string>): Map<string, string> =>
  new Map(Object.entries(entries));

const CHARACTERS = tableOf({ enter: "\r", tab: "\t", esc: "\x1b", backspace: "\x7f", space: " " });
/** Keys sent as `CSI letter`, or as `SS3 letter` in application cursor mode. */
const CURSOR = tableOf({ up: "A", down: "B", right: "C", left: "D", home: "H", end: "F" });
const FUNCTION = tableOf({ f1: "P", f2: "Q", f3: "R", f4: "S" });
/** Keys sent as `CSI number ~`. */
const NUMBERED = new Map([
  ...Object.entries({ insert: 2, delete: 3, pageup: 5, pagedown: 6 }),
  ...Object.entries({ f5: 15, f6: 17, f7: 18, f8: 19, f9: 20, f10: 21, f11: 23, f12: 24 }),
]);
const ALIASES = new Map([
  ...tableOf({ return: "enter", escape: "esc", bs: "backspace", del: "delete" }),
  ...tableOf({ pgup: "pageup", pgdn: "pagedown", plus: "+", minus: "-" }),
]);

/**
 * Reads `enter`, `ctrl+c`, `shift+tab` or `f1`. The tmux spelling `C-c` works too.
 * @throws EngineError (`invalid_key`)
 */
export function parseKey(text: string): Key {
  const [, prefix = "", last = ""] =
    /^((?:(?:ctrl|control|alt|meta|shift)\+|[cms]-)*)(.+)$/iu.exec(text) ?? [];
  const isCharacter = /^\P{Cc}$/u.test(last);
  const word = last.toLowerCase();
  const name = isCharacter ? last : (ALIASES.get(word) ?? word);
  const isNamed = [CHARACTERS, CURSOR, FUNCTION, NUMBERED].some((table) => table.has(name));
  if (!isCharacter && !isNamed && !ALIASES.has(word)) {
    throw new EngineError(
      "invalid_key",
      `unknown key ${JSON.stringify(text)}. Use one character, or a name such as enter, esc, tab, up, f1 or ctrl+c`,
    );
  }
  const modifiers = prefix.toLowerCase().split(/[+-]/);
  const has = (...spellings: string[]): boolean => spellings.some((s) => modifiers.includes(s));
  return {
    name,
    ctrl: has("ctrl", "control", "c"),
    alt: has("alt", "meta", "m"),
    shift: has("shift", "s"),
  };
}

export function encodeKeys(keys: readonly Key[], applicationCursor: boolean): string {
  return keys.map((key) => encodeKey(key, applicationCursor)).join("");
}

/** The bytes that xterm sends for a key, and CSI-u for the chords that it has none for. */
export function encodeKey(key: Key, applicationCursor: boolean): string {
  const modifier = 1 + Number(key.shift) + 2 * Number(key.alt) + 4 * Number(key.ctrl);
  const letter = CURSOR.get(key.name) ?? FUNCTION.get(key.name);
  if (letter) {
    if (modifier > 1) return `\x1b[1;${modifier}${letter}`;
    return applicationCursor || FUNCTION.has(key.name) ? `\x1bO${letter}` : `\x1b[${letter}`;
  }
  const number = NUMBERED.get(key.name);
  if (number) return modifier > 1 ? `\x1b[${number};${modifier}~` : `\x1b[${number}~`;

  const character = CHARACTERS.get(key.name) ?? key.name;
  const legacy = legacyBytes(character, key);
  if (legacy === undefined) return `\x1b[${character.toLowerCase().codePointAt(0)};${modifier}u`;
  return key.alt ? `\x1b${legacy}` : legacy;
}

function legacyBytes(character: string, { ctrl, shift }: Key): string | undefined {
  if (ctrl) {
    if (shift || !/^[ @-_a-z]$/.test(character)) return undefined;
    return String.fromCharCode(character.charCodeAt(0) & 0x1f);
  }
  if (!shift) return character;
  if (character === "\t") return "\x1b[Z";
  return /\p{Cc}/u.test(character) ? undefined : character.toUpperCase();
}

/** A key as the screen shows it, such as `^Space`. */
export function keyLabel({ name, ctrl, alt, shift }: Key): string {
  const key = ctrl && name.length === 1 ? name.toUpperCase() : capitalised(name);
  return `${ctrl ? "^" : ""}${alt ? "M-" : ""}${shift ? "S-" : ""}${key}`;
}

export function capitalised(name: string): string {
  return name.length > 1 ? name.charAt(0).toUpperCase() + name.slice(1) : name;
}
