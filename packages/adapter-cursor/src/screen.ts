import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// From other integrators' descriptions: Cursor needs a login, so these never met its real screen.

const INDENT = "^[ │]*";
/** The input row starts with `→`, and so does a dialog's selected choice. */
const ARROW = `${INDENT}→`;
const CHOICE_KEY = "\\((?:y|n|esc or n)\\)";

/** The input row or the footer lies below the last choice, which makes the choice mere text. */
const quoted: ScreenMatcher = {
  region: { below: CHOICE_KEY },
  line: `${ARROW}(?!.*\\((?:tab|shift\\+tab|esc))|/ commands`,
};

export const screen: readonly ScreenRule[] = [
  {
    id: "choices",
    state: "blocked",
    visible: true,
    region: { last: 8 },
    any: [
      { line: `${INDENT}(?:→ )?(?:run|allow|proceed)\\b.*\\(y\\)` },
      { contains: "(y) (enter)" },
      { contains: "skip (esc or n)" },
      { contains: "keep (n)" },
    ],
    not: [quoted],
  },
  {
    id: "stop-hint",
    state: "working",
    visible: true,
    region: { last: 6 },
    line: "(?:^|[ │] )ctrl\\+c to stop(?:$| {2}| ?│)",
    not: [{ region: { below: "ctrl\\+c to stop" }, line: `${ARROW} (?:Add a follow-up|Plan, )` }],
  },
  {
    id: "spinner",
    state: "working",
    visible: true,
    region: { last: 8 },
    line: "^ {0,4}[⬡⬢⠁-⣿]{1,3} +\\p{L}+ing\\b",
    // A later tool row or answer shows that the step is over.
    not: [{ region: { above: ARROW, from: "^ {0,4}[⬡⬢⠁-⣿]" }, line: "^ {0,4}[⬡⬢] \\p{L}+ed\\b" }],
  },
  {
    id: "background-tasks",
    state: "working",
    region: { last: 5 },
    line: "(?:^ *|· )[1-9]\\d* background tasks?(?: ·|$)",
  },
];
