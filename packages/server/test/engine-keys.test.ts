import { expect, test } from "vitest";
import { encodeKey, parseKey } from "../src/terminals/keys.js";

test.each([
  ["Enter", "\r"],
  ["escape", "\x1b"],
  ["ctrl+c", "\x03"],
  ["C-c", "\x03"],
  ["ctrl+[", "\x1b"],
  ["alt+b", "\x1bb"],
  ["alt+enter", "\x1b\r"],
  ["shift+a", "A"],
  ["ctrl+shift+a", "\x1b[97;6u"],
  ["ctrl+enter", "\x1b[13;5u"],
  ["ctrl+left", "\x1b[1;5D"],
  ["shift+f5", "\x1b[15;2~"],
  ["pagedown", "\x1b[6~"],
  ["+", "+"],
  ["alt++", "\x1b+"],
  ["🙂", "🙂"],
])("%s is sent as %j", (name, bytes) => {
  expect(encodeKey(parseKey(name), false)).toBe(bytes);
});

test.each(["", "ctrl+", "f13", "hello", "constructor", "\x1b"])("%j is not a key", (name) => {
  expect(() => parseKey(name)).toThrow(/unknown key/);
});
