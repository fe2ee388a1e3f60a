import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 0.177.3. The composer stands between two rules only where Codex cannot learn the
// terminal's colours. Elsewhere it is a bare `›` row, so a dialog is told by how the screen ends.

export const COMPOSER = "^[›!](?: |$)";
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

/** Key hints end the screen, perhaps wrapped. Typed text has the footer below it. */
const hints: ScreenMatcher = {
  region: { last: 3 },
  line: `${KEY}enter\\b`,
  any: [
    { region: { last: 1 }, regex: `${KEY}(?:enter|esc|\\^c)\\b` },
    { region: { last: 2 }, regex: "(?:\\b(?:enter|esc|to|or)|[·|])\\n" },
  ],
  not: [ruledComposer, footer],
};

/** Codex's own offers are drawn as menus are, but ask something that can be turned down. */
const offer: ScreenMatcher = {
  region: { from: "^  \\S.*\\?\\n[› ] 1\\. " },
  line: "^[› ] \\d\\. (?:no|not now|keep)\\b",
  not: [{ line: "^[•■▸─]|^  Worked for " }],
};

/**
 * A menu or viewer that the user opened. Its hints are terse and offer a way back. A request spells
 * them out ("esc to cancel"), and a start-up dialog goes on with "confirm" or "continue".
 */
const ownMenu: ScreenMatcher = {
  any: [
    {
      region: { last: 2 },
      regex:
        "(?:^|\\n|[·|]) *(?:(?:esc|q)\\s+(?:back|cancel|(?:to )?close|dismiss)|esc to go back)\\b",
      not: [{ regex: "\\benter\\s+(?:confirm|continue)\\b" }],
    },
    { region: { last: 4 }, line: `${KEY}(?:enter (?:to )?resume|q to quit)\\b` },
  ],
  not: [ruledComposer, footer, offer],
};

/** A confirmation floats over the transcript. The composer stays, but loses its hints. */
const floatingMenu: ScreenMatcher = {
  region: { above: COMPOSER },
  line: ["  › \\d\\. ", "    enter \\w+ · esc \\w"],
  not: [
    {
      region: { last: 1 },
      regex: "for shortcuts|for agents|to queue|\\besc |⚠ \\d|context left",
    },
  ],
};

const noTextField: ScreenMatcher = {
  region: { last: 3 },
  not: [{ contains: "to clear notes" }, { contains: "enter submit · esc back" }],
};

export const screen: readonly ScreenRule[] = [
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    modal: noTextField,
    all: [hints],
    not: [ownMenu],
  },
  {
    id: "title-action-required",
    state: "blocked",
    modal: noTextField,
    region: "title",
    regex: "^\\[ [!.] \\] Action Required",
  },
  {
    id: "status-row",
    state: "working",
    visible: true,
    modal: { any: [ownMenu, floatingMenu] },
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
    // The menu's selected row starts as a prompt does, so the last prompt is the one before it.
    id: "own-menu-at-rest",
    state: "idle",
    settle: 1,
    modal: noTextField,
    region: { above: COMPOSER, from: "^› " },
    line: "^(?:[ ▸] Worked for |■ )",
    all: [ownMenu],
  },
  { id: "own-menu", state: "idle", hold: true, modal: noTextField, ...ownMenu },
  { id: "floating-menu", state: "idle", hold: true, modal: true, ...floatingMenu },
  {
    // The title also spins while a conversation and its MCP servers start, which is no turn.
    id: "title-spinner-at-rest",
    state: "idle",
    hold: true,
    ...titleSpinner,
    all: [{ region: { below: COMPOSER, last: 1 }, contains: "for shortcuts" }],
  },
  { id: "title-spinner", state: "working", ...titleSpinner },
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
  {
    // Until a conversation has started the footer names no model, and a dialog may still open.
    id: "starting",
    state: "unknown",
    hold: true,
    region: { from: COMPOSER },
    regex: "^.*(?:\\n─+)?(?:\\n +\\? for shortcuts)?$",
    all: [{ region: { above: COMPOSER, from: "^[^\\s─]|^  >_ " }, regex: "^  >_ " }],
  },
  { id: "composer", state: "idle", region: { from: COMPOSER }, regex: "^." },
];
