import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 18.2.3. The composer has several shapes, and the status line stands above it, below it
// or in its top edge. In all of them the line starts with the logo, or with a spinner and a timer.

const INDENT = "^(?: |╭─{1,3} )";
const TIMER = `${INDENT}[⠁-⣿|/\\\\\\-\\p{Co}] \\d{1,3}[hms]`;
export const STATUS_LINE: string = `${TIMER}|${INDENT}(?:π|pi|\\p{Co}) `;

/** A closed box ends the screen. The boxed composer's last edge has gaps. */
const box: ScreenMatcher = { region: { last: 1 }, regex: "^╰─+╯$" };

/** A menu or viewer that the user opened: it can be searched or closed, where a request is cancelled. */
const ownMenu: ScreenMatcher = {
  any: [
    {
      all: [box],
      any: [
        { region: { last: 3 }, line: "^│.*(?:type to search|\\besc:? (?:to )?clo|\\[.* · .*\\])" },
        // Only menus have so many keys that they name a second way to move.
        { region: { last: 2 }, line: "^│.*(?:←/→:|pgup|to switch tabs|→ models)" },
        { region: { from: "^╭", first: 5 }, line: "^│ Search:" },
      ],
      not: [{ region: { last: 4 }, contains: "up/down navigate" }],
    },
    { region: { last: 3 }, regex: "(?:^|\\n) \\d+/\\d+  ↑/↓ .*(?:\\n.*)?\\n─+$" },
  ],
};

export const screen: readonly ScreenRule[] = [
  { id: "own-menu", state: "idle", hold: true, modal: true, ...ownMenu },
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    modal: { region: { from: "^╭" }, not: [{ line: ["^│ >", "^│ enter (?:or \\S+ )?submit"] }] },
    region: { last: 6 },
    line: "^│.*\\b(?:enter|esc)\\b",
    all: [box],
  },
  { id: "timer", state: "working", visible: true, region: { from: STATUS_LINE }, regex: TIMER },
  {
    // For a status line that the user has stripped of its logo.
    id: "working-row",
    state: "working",
    visible: true,
    region: { last: 6 },
    line: "^  ⎋ \\S",
    not: [{ region: { from: "^  ⎋ " }, line: STATUS_LINE }],
  },
  // The title's `!` outlasts an approval, so it does not prove blocked.
  { id: "title-spinner", state: "working", region: "title", regex: "^π [⠁-⣿] " },
  { id: "status-line", state: "idle", line: STATUS_LINE },
];
