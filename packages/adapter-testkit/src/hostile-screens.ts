import { runInNewContext } from "node:vm";
import type { Screen } from "@nagi/core";
import { expect } from "vitest";

const HOSTILE_LENGTH = 200_000;
/** Linear patterns need milliseconds for a screen that long, and quadratic ones about a minute. */
const HOSTILE_TIME_LIMIT_MS = 10_000;

export function expectLinearTime(fixtures: Screen[], read: (screen: Screen) => unknown): void {
  for (const screen of hostileScreens(fixtures)) {
    const run = (): unknown =>
      runInNewContext("read(screen)", { read, screen }, { timeout: HOSTILE_TIME_LIMIT_MS });
    expect(run, JSON.stringify(screen.text.slice(0, 40))).not.toThrow();
  }
}

/** Huge screens that repeat how the fixtures' last rows begin, down the screen and across it. */
function* hostileScreens(fixtures: Screen[]): Generator<Screen> {
  const beginnings = fixtures
    .flatMap(({ text }) => text.trimEnd().split("\n").slice(-8))
    .map((row) => /^ {0,3}[^\w\s] ?/u.exec(row)?.[0] ?? " ");
  for (const beginning of new Set(beginnings)) {
    const count = HOSTILE_LENGTH / beginning.length;
    const wideRow = `${beginning.repeat(count)}x`;
    yield { text: wideRow, title: wideRow };
    yield { text: `${beginning}x\n`.repeat(count / 4) };
  }
}
