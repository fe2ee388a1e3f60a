import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 1.5.47. The last frame holds the input, a dialog or a menu. An answer is indented by two
// columns, and typed text is inside the frame, so neither reaches the first column.

/** The input is the one frame with no blank row at its top. `$` is shell mode. */
export const input: ScreenMatcher = { region: { below: "^╭", first: 1 }, line: "^│ \\S" };

const frame: ScreenMatcher = { region: { last: 4 }, line: "^╰─", not: [input] };

export const screen: readonly ScreenRule[] = [
  {
    // A dialog points at its options with `>` or `❯`, and the user's own menus with `➤`.
    id: "dialog",
    state: "blocked",
    visible: true,
    // A question turns into a text field at the first letter.
    modal: { region: { last: 10 }, not: [{ line: "^│ .*▊" }] },
    all: [frame],
    any: [
      { region: { last: 12 }, line: "^│ {2}(?:>| {2}❯) " },
      { region: { below: "^╭", first: 2 }, line: "^│ {2}\\? " },
      // The turn's status row stays above it.
      {
        region: { above: "^╭", last: 2 },
        line: "^ [⠀-⣿]{3} ",
        not: [{ region: { last: 5 }, contains: "Esc to" }],
      },
    ],
    not: [
      {
        region: { from: "^╭" },
        line: "^│ {2}➤ ",
        not: [{ region: { last: 6 }, contains: "(esc)" }],
      },
    ],
  },
  { id: "own-menu", state: "idle", hold: true, modal: true, ...frame },
  {
    id: "status-row",
    state: "working",
    visible: true,
    region: { above: "^╭", last: 4 },
    line: "^ [⠀-⣿]{3} ",
    all: [input],
  },
  { id: "input", state: "idle", ...input },
  // It erases its frame to draw it again, and shows none while it looks for an update.
  { id: "half-drawn", state: "idle", hold: true, not: [input] },
];
