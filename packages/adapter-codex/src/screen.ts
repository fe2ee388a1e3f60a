import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 0.177.3. The composer stands between two rules only where Codex cannot learn the
// terminal's colours. Elsewhere it is a bare `›` row, so a dialog is told by how the screen ends.

const COMPOSER = "^[›!](?: |$)";
const ruledComposer: ScreenMatcher = {
  region: { from: "^─.*\\n[›!].*\\n(?: .*\\n)*─" },
  regex: "^─",
};

/** The last row belongs to the composer's footer, or to one of its pop-ups. */
const footer: ScreenMatcher = {
  region: { last: 1 },
  regex:
    "tab to queue|for shortcuts|for agents|context left|⚠ \\d| · [~/]|shell mode|-i-search|full transcript|enter (?:to )?insert",
};

/** Such as `Working (3s • esc to interrupt)`; without animations it has no bullet. */
const STATUS_ROW = "^[^\\s›■].* \\(\\d{1,2}[hms][\\dhms ]{0,9}(?:•|…)";

const titleSpinner: ScreenMatcher = { region: "title", regex: "^[⠁-⣿] " };

const KEY = "(?:^ *|[·|] |press |or )";

/** A menu or viewer that the user opened. Codex waits for no answer. */
const ownMenu: ScreenMatcher = {
  any: [
    { region: { last: 2 }, line: `${KEY}(?:esc|q) (?:to )?(?:close|dismiss & close)\\b` },
    { region: { last: 4 }, line: `${KEY}(?:enter (?:to )?resume|q to quit)\\b` },
    {
      region: { from: "^  (?:Select (?:Model|Reasoning)|Update Model Permissions)" },
      line: `${KEY}enter\\b`,
      // Anything later makes the heading a quotation.
      not: [{ regex: "\\n[•■]|\\n  Worked for |\\?\\n" }],
    },
  ],
  not: [ruledComposer, footer],
};

export const screen: readonly ScreenRule[] = [
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    region: { last: 3 },
    line: `${KEY}enter\\b`,
    // The hints end the screen, perhaps wrapped. Typed text has the footer below it.
    any: [
      { region: { last: 1 }, regex: `${KEY}(?:enter|esc|\\^c)\\b` },
      { region: { last: 2 }, regex: "(?:\\b(?:enter|esc|to|or)|[·|])\\n" },
    ],
    not: [ruledComposer, footer, ownMenu],
  },
  {
    id: "title-action-required",
    state: "blocked",
    region: "title",
    regex: "^\\[ [!.] \\] Action Required",
  },
  {
    id: "status-row",
    state: "working",
    visible: true,
    region: { above: COMPOSER, from: STATUS_ROW },
    regex: "^.",
    // Only details and queued messages follow the live row.
    not: [{ regex: "\\n(?:  Worked for |[■▸]|• (?!Messages to be|Queued))" }],
  },
  {
    id: "interrupt-hint",
    state: "working",
    visible: true,
    region: { below: COMPOSER, last: 1 },
    regex: "(?:^ +|· )(?:esc to interrupt|tab to queue)",
  },
  {
    // The title also spins while a session and its MCP servers start, which is no turn.
    id: "title-spinner-at-rest",
    state: "idle",
    hold: true,
    ...titleSpinner,
    all: [{ region: { below: COMPOSER, last: 1 }, contains: "for shortcuts" }],
  },
  { id: "title-spinner", state: "working", ...titleSpinner },
  { id: "own-menu", state: "idle", hold: true, ...ownMenu },
  {
    id: "status-row-covered",
    state: "idle",
    hold: true,
    region: { from: COMPOSER },
    regex: "^› /",
    all: [{ region: { above: COMPOSER, last: 12 }, line: "^› /\\S+  " }],
  },
  {
    // In a narrow pane a long heading pushes the timer off the row. Its bullet still blinks.
    id: "status-row-cut-short",
    state: "idle",
    settle: 5,
    region: { above: COMPOSER, from: "^[^\\s─]" },
    regex: "^[•◦] .*…(?:\\n|$)",
    not: [{ line: "^  Worked for " }],
  },
  { id: "composer", state: "idle", region: { from: COMPOSER }, regex: "^." },
];
