import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 1.19.5. Messages, the input box and panels all have a `┃` bar; only the input box has a
// footer below it. A wide pane adds a sidebar to the right of every row.

const BAR = "^ *[┃╹]";
const footer = { below: BAR };

/** A transparent theme draws no `╹` edge, so the footer counts as well. */
const inputBox: ScreenMatcher = {
  any: [
    { region: { from: BAR }, regex: "^ *╹" },
    { region: footer, line: "^ {0,4}\\S|\\bcommands\\b" },
  ],
};

export const screen: readonly ScreenRule[] = [
  {
    id: "progress-bar",
    state: "working",
    visible: true,
    region: footer,
    line: "^ {0,4}(?:[■⬝]{8}|\\[⋯\\])|\\besc (?:again to )?interrupt",
  },
  { id: "input-box", state: "idle", ...inputBox },
  {
    id: "panel",
    state: "blocked",
    visible: true,
    region: { last: 6 },
    line: "^ *┃.*(?:allow once|\\benter (?:confirm|submit|toggle)|\\besc (?:dismiss|cancel))",
  },
  {
    id: "subagent-view",
    state: "idle",
    hold: true,
    region: { last: 4 },
    contains: ["parent", "prev", "next"],
  },
];
