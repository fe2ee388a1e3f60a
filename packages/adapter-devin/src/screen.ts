import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// From other integrators' descriptions: Devin needs a login, so these never met its real screen.

/** The input row. A menu may mark its selected choice in the same way. */
const INPUT_ROW = "^[ │]*❭(?! (?:\\d|approve|yes|no\\b|deny|reject))";
const bottom = { last: 8 };

/** The input row is at the bottom, so any dialog text above it or in it is mere text. */
const prompt: ScreenMatcher = {
  region: { from: INPUT_ROW },
  any: [
    { contains: "ask devin to build" },
    { contains: "guide devin while" },
    { contains: "context:" },
  ],
  not: [{ region: { below: INPUT_ROW }, line: "^[ │]*❭" }],
};

export const screen: readonly ScreenRule[] = [
  {
    id: "menu",
    state: "blocked",
    visible: true,
    region: bottom,
    any: [
      { contains: ["select", "confirm", "esc cancel"] },
      { contains: "yes, trust", all: [{ region: "screen", contains: "do you trust the authors" }] },
    ],
    not: [prompt],
  },
  {
    id: "busy-placeholder",
    state: "working",
    visible: true,
    region: { from: INPUT_ROW },
    regex: "^[ │]*❭ guide devin while",
  },
  {
    id: "running-tools",
    state: "working",
    visible: true,
    region: bottom,
    any: [
      { contains: ["running tools", "esc to interrupt"] },
      { contains: ["reading shell", "timeout:"] },
    ],
    not: [
      { region: { from: INPUT_ROW }, regex: "^[ │]*❭ ask devin to build" },
      { region: { from: INPUT_ROW, first: 1 }, regex: "running tools|reading shell" },
    ],
  },
  { id: "prompt", state: "idle", ...prompt },
];
