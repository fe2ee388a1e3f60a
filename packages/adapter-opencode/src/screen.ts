import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 1.19.5. Messages, the input box and panels all have a `┃` bar; only the input box has a
// footer below it. A wide pane adds a sidebar to the right of every row.

const BAR = "^ *[┃╹]";
const footer = { below: BAR };

/** A transparent theme draws no `╹` edge, so the footer counts as well. */
export const inputBox: ScreenMatcher = {
  any: [
    { region: { from: BAR }, regex: "^ *╹" },
    { region: footer, line: "^ {0,4}\\S|\\bcommands\\b" },
  ],
};

/** A menu floats over the rest, which stays in sight. Its heading ends in a lone `esc`. */
export const MENU_HEADING = "\\S {6,}esc(?:/enter)?(?: {3}|$)";
export const ownMenu: ScreenMatcher = {
  region: { from: MENU_HEADING },
  regex: "^.",
  not: [{ line: "  enter submit(?: {3}|$)" }],
};

/** The note to a rejection, or the row that opens below "Type your own answer". */
export const textField: ScreenMatcher = {
  region: { last: 12 },
  regex: "┃  △ Reject permission|\\d\\. (?:\\[.\\] )?Type your own answer.*\\n *┃ {4,9}\\S",
};

export const screen: readonly ScreenRule[] = [
  {
    id: "progress-bar",
    state: "working",
    visible: true,
    modal: ownMenu,
    region: footer,
    line: "^ {0,4}(?:[■⬝]{8}|\\[⋯\\])|\\besc (?:again to )?interrupt",
  },
  { id: "input-box", state: "idle", modal: ownMenu, ...inputBox },
  {
    id: "panel",
    state: "blocked",
    visible: true,
    modal: { any: [ownMenu, { not: [textField] }] },
    region: { last: 6 },
    line: "^ *┃.*(?:allow once|\\benter (?:confirm|submit|toggle)|\\besc (?:dismiss|cancel))",
  },
  {
    id: "subagent-view",
    state: "idle",
    hold: true,
    modal: true,
    region: { last: 4 },
    contains: ["parent", "prev", "next"],
  },
  { id: "own-menu", state: "idle", hold: true, modal: true, ...ownMenu },
];
