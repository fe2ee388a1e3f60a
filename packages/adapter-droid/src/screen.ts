import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Only the login screen was seen (0.225.2). The rest follows Droid's own texts and other
// integrators' descriptions.

/** A box that opens with `>`, unless that marks a menu's choice. */
const INPUT_BOX = "^ ?╭─.*\\n ?│ [>!](?! (?:yes|no),).*\\n(?: ?│.*\\n)* ?╰";
const inputBox: ScreenMatcher = { region: { from: INPUT_BOX }, regex: "╭" };

const hints: ScreenMatcher = {
  any: [
    { contains: ["navigate", "enter to select"] },
    { contains: ["navigate", "enter select"] },
    { contains: ["yes, allow", "no, cancel"] },
    { contains: "or type your own answer" },
    { contains: "esc stop agent" },
    { contains: "please login with your factory account" },
  ],
};

/** An answer's rows start with `⛬` or are indented further. */
const busyRow: ScreenMatcher = {
  any: [{ contains: "(press esc to stop)" }, { contains: "(please wait)" }],
  line: "^ {0,2}[⠁-⣿] |^ ?[^\\s│>⛬].*\\((?:press esc|please wait)",
};

export const screen: readonly ScreenRule[] = [
  {
    id: "menu",
    state: "blocked",
    visible: true,
    any: [
      { region: { last: 8 }, ...hints, not: [inputBox] },
      // The command list opens below the box too, with the same hints.
      {
        region: { below: INPUT_BOX, last: 8 },
        ...hints,
        not: [{ region: { from: INPUT_BOX }, regex: "^.*\\n ?│ > (?:/|.*@)" }],
      },
    ],
  },
  {
    id: "busy-row",
    state: "working",
    visible: true,
    any: [
      { region: { above: INPUT_BOX, last: 8 }, ...busyRow },
      { region: { last: 8 }, ...busyRow },
    ],
  },
  { id: "input-box", state: "idle", ...inputBox },
];
