import { encodeKey, type Key, keyLabel, parseKey } from "./keys.js";

/** Agents and shells need it least, and the user's own tmux has taken `ctrl+b`. */
export const DEFAULT_PREFIX = "ctrl+space";

/** The key that is pressed before each of Nagi's own. */
export interface Prefix {
  /** As the screen shows it, such as `^Space`. */
  label: string;
  /** What a terminal sends for it, unless a program has asked for another key protocol. */
  bytes: string;
  /** Its code point and modifier bits in the kitty and xterm protocols. */
  code: number | undefined;
  modifiers: number;
}

/** Whether every terminal can send the key, and tell it from typing, Enter, Tab and Escape. */
export function canBePrefix(text: string): boolean {
  let key: Key;
  try {
    key = parseKey(text);
  } catch {
    return false;
  }
  const { name, ctrl, alt, shift } = key;
  if (shift || (ctrl && alt)) return false;
  if (ctrl) return /^(space|[a-hk-ln-z\\\]^_])$/i.test(name);
  return alt ? /^(space|[a-z0-9])$/.test(name) : /^(f\d+|`)$/.test(name);
}

/** Describes the `prefix` of a config that has been read. */
export function describePrefix(text: string): Prefix {
  const key = parseKey(text);
  const character = key.name === "space" ? " " : key.name.toLowerCase();
  return {
    label: keyLabel(key),
    bytes: encodeKey(key, false),
    code: character.length === 1 ? character.charCodeAt(0) : undefined,
    modifiers: 2 * Number(key.alt) + 4 * Number(key.ctrl),
  };
}

/** What stands in place of the keys while the user's own tmux takes the prefix. It fits 60 columns. */
export function prefixClash(label: string): string {
  return `${label} is your tmux's prefix too. Change it: nagi settings`;
}
