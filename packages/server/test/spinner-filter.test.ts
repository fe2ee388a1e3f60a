import { expect, onTestFinished, test, vi } from "vitest";
import { SpinnerFilter } from "../src/terminals/spinner-filter.js";

const GLYPHS = [..."·✢*✶✻✽"];
const glyph = (n) => GLYPHS[n % GLYPHS.length];
const title = (text) => `\x1b]0;${text}\x07`;

/** The output of frame `n`. Claude Code 2.1 and Codex 0.177 were recorded drawing the last two. */
const SPINNERS = {
  "one cell": (n) => `\x1b[34;1H${glyph(n)}`,
  "a whole line with colours and counts": (n) =>
    `\x1b[2K\x1b[1A\x1b[2K\x1b[G\x1b[38;2;${n};119;87m${glyph(n)} Computing… (${n + 1}s · ↓ ${9 * n + 1} tokens)\r\n`,
  "changed cells": (n) =>
    `\x1b[H\r\x1b[34B\x1b[38;2;215;119;87m${glyph(n)}\x1b[15G${1 + (n % 9)}\x1b[39m\x1b[40;1H\x1b[38;3H`,
  "synchronized output and a title": (n) =>
    `${title(`${"⠋⠙⠹⠸⠼"[n % 5]} shop`)}\x1b[?2026h\x1b[34;1H\x1b[38;2;${n};${n};${n};49m${glyph(n)}\x1b[37;3H\x1b[?2026l`,
};

/** A working pane whose spinner has turned for a second. */
function turning(frame = SPINNERS["one cell"]) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const announce = vi.fn();
  const filter = new SpinnerFilter(announce, (data) => data.toString("latin1"));
  let drawn = 0;
  /** Prints after a pause, and says whether that was announced at once. */
  function print(text, pause = 100) {
    vi.advanceTimersByTime(pause);
    const before = announce.mock.calls.length;
    filter.output(Buffer.from(text));
    return announce.mock.calls.length > before;
  }
  const turn = (frames) => Array.from({ length: frames }, () => print(frame(drawn++)));
  filter.setWorking(true);
  turn(10);
  announce.mockClear();
  return { filter, announce, print, turn };
}

test.each(Object.entries(SPINNERS))("a spinner of %s is announced once in 5 s", (_, frame) => {
  const { announce, turn } = turning(frame);
  turn(150);
  expect(announce).toHaveBeenCalledTimes(3);
});

test.each([
  ["a dialog", "\x1b[30;1HDo you want to proceed?"],
  ["one new character", "\x1b[34;1H?"],
  ["a known character in another place", "\x1b[35;1H*"],
  ["an erased line", "\x1b[34;1H\x1b[2K"],
  ["a new title with a known frame", `${title("⚠ shop")}\x1b[34;1H*`],
  ["a shell's prompt", "$ "],
])("%s is announced at once", (_, text) => {
  expect(turning().print(text)).toBe(true);
});

test.each([
  ["a frame that has lost a line", "\x1b[Ha\r\n* Working\r\n>", "\x1b[Ha\r\n>"],
  ["a count that reaches zero", "\x1b[9;1H2 tasks", "\x1b[9;1H0 tasks"],
  ["another kind of progress", "\x1b]9;4;3\x07", "\x1b]9;4;2\x07"],
])("%s is no frame", (_, known, changed) => {
  const { print } = turning(() => known);
  expect([print(known), print(changed)]).toEqual([false, true]);
});

test("every letter of a dialog that comes a byte at a time is announced, however slowly", () => {
  const { print, turn } = turning();
  for (const letter of "Esc to cancel, Esc to cancel") {
    turn(2);
    expect(print(letter)).toBe(true);
  }
});

test("known output is announced if it may be the last piece of something new", () => {
  const { print } = turning();
  print("\x1b[30;1HDo you want to proceed?");
  expect(print("\x1b[34;1H*", 20)).toBe(true);
});

test("a spinner that stops is announced once, half a second later", () => {
  const { announce } = turning();
  vi.advanceTimersByTime(499);
  expect(announce).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(announce).toHaveBeenCalledTimes(1);
  vi.advanceTimersByTime(60_000);
  expect(announce).toHaveBeenCalledTimes(1);
});

test("nothing is held back while the agent does not work", () => {
  const { filter, turn } = turning();
  filter.setWorking(false);
  expect(turn(20)).not.toContain(false);
});

test("the same dialog is announced again after the agent has gone back to work", () => {
  const { filter, print, turn } = turning();
  const dialog = "\x1b[30;1HDo you want to proceed?";
  print(dialog);
  filter.setWorking(false);
  filter.setWorking(true);
  turn(10);
  expect(print(dialog)).toBe(true);
});
