import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 0.72.0. An answer and typed text are indented by two columns or more, so only Gemini's
// own frames and marks reach the first two. The input's frame depends on the terminal's colours.

/** The first row of the input, and of each earlier prompt. `*` is YOLO mode, and `!` shell mode. */
export const INPUT = "^ ?(?:[>*]|!(?! shell )|\\(r:\\))(?: |$)";

/** Dialogs and menus take the input's place, so their frame ends the screen. */
const frame: ScreenMatcher = { region: { last: 1 }, line: "^ ?╰─" };

/** The user's own menus are closed. What waits for an answer is cancelled or refused. */
const menuHints: ScreenMatcher = {
  region: { last: 16 },
  any: [
    { contains: "Esc to close" },
    { contains: "Esc to exit" },
    { contains: "(Use Enter to select," },
    // The login dialog, where the user asked for it.
    { region: { from: "^ ?> /", first: 7 }, regex: "^ ?> /auth\\b.*\\n(?:▀.*\\n)?╭" },
  ],
  not: [
    { region: { last: 4 }, contains: "Esc to cancel" },
    { region: { last: 4 }, contains: "(esc)" },
  ],
};

const dialog: ScreenMatcher = {
  all: [frame],
  any: [
    { region: { last: 24 }, line: "^ ?│ +● \\d+\\. " },
    { region: { last: 5 }, contains: "to cancel" },
    { region: { last: 5 }, line: "\\b(?:Enter|Press '?\\w+'?) to \\w" },
  ],
  not: [menuHints],
};

/** The rows from the status row down to the input. A list of suggestions may be long. */
const status = { above: INPUT, last: 6 };

export const screen: readonly ScreenRule[] = [
  { id: "dialog", state: "blocked", visible: true, ...dialog },
  {
    id: "screen-reader-dialog",
    state: "blocked",
    region: { last: 8 },
    line: "^\\(checked\\) \\d+\\. ",
    not: [menuHints, { line: INPUT }],
  },
  {
    id: "own-menu",
    state: "idle",
    hold: true,
    modal: true,
    any: [frame, { region: { below: INPUT }, line: "^ (?:Chat Sessions \\(|❯ #\\d+ +│)" }],
  },
  {
    id: "shell-has-focus",
    state: "working",
    visible: true,
    modal: true,
    region: { above: INPUT, from: "^╭", first: 2 },
    line: "^│ [⊶⊷] .*unfocus\\)",
  },
  {
    id: "status-row",
    state: "working",
    visible: true,
    region: status,
    line: "^ ?(?:[⠀-⣿] (?!Resuming session|Initializing)|! Shell awaiting input|responding .*\\(esc to cancel)",
  },
  {
    // A long status pushes the hint at its right to the first column, where it hides the spinner.
    id: "crowded-status-row",
    state: "working",
    region: status,
    regex: "(?:^|\\n)\\? for shortcuts.*\\n─",
    not: [{ region: "title", regex: "^◇" }],
  },
  { id: "title", state: "working", region: "title", regex: "^[✦⏲] " },
  { id: "input", state: "idle", line: INPUT },
];
