import type { ScreenRule } from "@nagi/core";

// From other integrators' descriptions: Cursor needs a login, so its screens were never captured.

/** The input row, such as `→ Add a follow-up`. A dialog's selected choice ends in its key instead. */
const CHOICE_KEY = "\\((?:y|n|enter|tab|shift\\+tab|esc[^()]{0,20})\\)[ │]*$";
const EDGE = "^[ │]*";

export const screen: readonly ScreenRule[] = [
  {
    id: "choices",
    state: "blocked",
    visible: true,
    region: { last: 8 },
    line: `${EDGE}(?:→ )?(?:run|allow|proceed|accept|approve|delete|yes)\\b.*\\(y\\)`,
    // The choices end the screen. An input row or a footer below them makes them a quotation.
    all: [{ region: { last: 2 }, line: CHOICE_KEY }],
  },
  {
    id: "wrapped-choices",
    state: "blocked",
    visible: true,
    region: { last: 8 },
    any: [
      { contains: "(y) (enter)" },
      { contains: ["(y)", "reject & propose changes"] },
      { contains: ["(y)", "skip (esc or n)"] },
      { contains: ["(y)", "keep (n)"] },
    ],
    all: [{ region: { from: `${EDGE}→ ` }, regex: "^.*(?:\\n.*)?\\((?:y|n|tab|shift\\+tab|esc)" }],
  },
  {
    id: "stop-hint",
    state: "working",
    visible: true,
    region: { last: 6 },
    line: "(?:^|  )ctrl\\+c to stop[ │]*$",
  },
  {
    id: "spinner",
    state: "working",
    visible: true,
    region: { last: 8 },
    line: "^ *[⬡⬢⠁-⣿]{1,3} +\\p{L}+ing\\b",
  },
  {
    id: "background-tasks",
    state: "working",
    region: { last: 5 },
    line: "(?:^ *|· )[1-9]\\d* background tasks?(?: ·|$)",
  },
];
