import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 2.1.358. Only Claude's own marks stand in column 0: the transcript and typed text are
// indented, so neither can pass for a prompt box, a spinner or a dialog's frame.

/** The prompt between its two rules. It stays while Claude works; a dialog replaces it. */
const PROMPT_BOX = "^─.*\\n[❯!>#](?: .*)?\\n(?: .*\\n)*─";
const promptBox: ScreenMatcher = { region: { from: PROMPT_BOX }, regex: "^─" };
const footer = { below: PROMPT_BOX };
/** The transcript's last entry, with its indented rows. */
const lastEntry = { above: PROMPT_BOX, from: "^\\S" };
/** The one row of the logo that starts in column 0. */
const BANNER = "▝▜";
const panel = { below: "^[─▔]" };

/** Such as `✻ Baked for 2s`. */
const turnEnded: ScreenMatcher = { region: lastEntry, regex: "^[✻*] \\S+ for \\d+[hms]" };
const commandTyped: ScreenMatcher = { region: { from: PROMPT_BOX }, regex: "^.*\\n❯ /" };
const titleSpinner: ScreenMatcher = { region: "title", regex: "^[◐◑◒◓⠁-⣿] " };
const idleHint: ScreenMatcher = { region: footer, contains: "? for shortcuts" };

/** A menu that the user opened. It looks like a dialog, but Claude waits for no answer. */
const ownMenu: ScreenMatcher = {
  any: [
    { region: { last: 2 }, regex: "esc\\sto\\sclose$" },
    {
      region: panel,
      regex: "^ +(?:Select model|Settings  |Search prompts|Resume session|Rewind\\n|Theme\\n)",
    },
  ],
  not: [promptBox],
};

export const screen: readonly ScreenRule[] = [
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    any: [
      { region: { last: 3 }, regex: "\\b(?:esc|enter)\\s+to\\s+(?!interrupt)\\w" },
      { region: { last: 12 }, line: "^ {0,4}❯ \\d+\\. " },
    ],
    not: [
      promptBox,
      ownMenu,
      // A half-drawn frame that ends in an answer, or the viewer: either may quote a dialog.
      { region: { from: "^\\S" }, regex: "^[●⏺✻∷]" },
      { region: panel, contains: "showing detailed transcript" },
    ],
  },
  {
    // /clear shows the spinner while its hooks run: below itself, then below a bare banner.
    id: "clearing",
    state: "idle",
    hold: true,
    region: { above: PROMPT_BOX, from: `^❯ |^${BANNER}` },
    regex: `^(?:❯ /(?:clear|new|reset)\\b|${BANNER}).*\\n(?: .*\\n)*[·✢✳✶✻✽*] `,
  },
  {
    id: "spinner",
    state: "working",
    visible: true,
    region: lastEntry,
    any: [
      { regex: "^[·✢✳✶✻✽*] .*(?:…|retrying in|waiting for \\d)" },
      // With reduced motion the glyph is an answer's bullet.
      { regex: "^● \\p{L}+…(?: \\(.*)?(?:\\n|$)" },
    ],
    not: [turnEnded],
  },
  {
    id: "interrupt-hint",
    state: "working",
    visible: true,
    region: footer,
    regex: "^(?: +|.*· )esc to interrupt",
    // A custom status line stands above the mode row, and its text means nothing.
    not: [{ regex: "\\n +(?:-- \\w+ -- )?[⏸⏵]" }],
  },
  {
    id: "viewer-working",
    state: "working",
    visible: true,
    region: panel,
    regex: "^ +working · showing detailed",
    not: [promptBox],
  },
  {
    // The title is a frame ahead of the screen or behind it, also for a command that is no turn.
    id: "title-spinner-at-rest",
    state: "idle",
    hold: true,
    ...titleSpinner,
    any: [turnEnded, commandTyped, { region: lastEntry, regex: `^${BANNER}` }],
  },
  { id: "title-spinner", state: "working", ...titleSpinner },
  {
    id: "viewer",
    state: "idle",
    hold: true,
    region: panel,
    contains: "showing detailed transcript",
    not: [promptBox],
  },
  { id: "own-menu", state: "idle", hold: true, ...ownMenu },
  {
    id: "spinner-out-of-sight",
    state: "idle",
    hold: true,
    region: { above: PROMPT_BOX, last: 8 },
    any: [{ line: "  jump to bottom \\(" }, { line: "^  ❯ /\\S", all: [commandTyped] }],
    not: [idleHint],
  },
  {
    // The spinner is gone while text streams, typed text or a custom status line hides the
    // footer's hints, and under tmux the title stands still. Only the growing answer is left.
    id: "unfinished-answer",
    state: "idle",
    settle: 10,
    region: { above: PROMPT_BOX, last: 4 },
    regex: "^[^]*",
    not: [
      idleHint,
      { region: lastEntry, regex: "^(?:[^●⏺❯]|❯ /)" },
      { region: lastEntry, line: "^ +⎿ +(?:interrupted|api error)" },
    ],
  },
  { id: "prompt-box", state: "idle", ...promptBox },
];
