import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 2.1.358. Only Claude's own marks stand in column 0: the transcript and typed text are
// indented, so neither can pass for a prompt box, a spinner or a dialog's frame.

/** The prompt between its two rules. It stays while Claude works; a dialog replaces it. */
export const PROMPT_BOX = "^─.*\\n[❯!>#](?: .*)?\\n(?: .*\\n)*─";
const promptBox: ScreenMatcher = { region: { from: PROMPT_BOX }, regex: "^─" };
const footer = { below: PROMPT_BOX };
/** The transcript's last entry, with its indented rows. */
const lastEntry = { above: PROMPT_BOX, from: "^\\S" };
/** The one row of the logo that starts in column 0. */
const BANNER = "▝▜";

/** The top edge of a dialog, a menu or the viewer's footer. */
export const FRAME = "^[─▔]";
const panel = { below: FRAME };
const entryAbovePanel = { above: FRAME, from: "^\\S" };

/** Such as `✻ Baked for 2s`. */
const TURN_ENDED = "^[✻*] \\S+ for \\d+[hms]";
const GLYPH = "[·✢✳✶✻✽*]";
const spinner: ScreenMatcher = {
  any: [
    { regex: `^${GLYPH} .*(?:…|retrying in|waiting for \\d)` },
    // With reduced motion the glyph is an answer's bullet.
    { regex: "^● \\p{L}+…(?: \\(.*)?(?:\\n|$)" },
  ],
  not: [{ regex: TURN_ENDED }],
};
const commandTyped: ScreenMatcher = { region: { from: PROMPT_BOX }, regex: "^.*\\n❯ /" };
const titleSpinner: ScreenMatcher = { region: "title", regex: "^[◐◑◒◓⠁-⣿] " };
const idleHint: ScreenMatcher = { region: footer, contains: "? for shortcuts" };

/**
 * How a tool's request begins. A permission's heading stands in column 1, or in column 3 under the
 * `▔` of a menu, whose own heading stands in column 2.
 */
const REQUEST = "^(?:─.*\\n(?: \\S|  Ask(?: ·|  |\\n))|▔.*\\n   \\S)";
const request: ScreenMatcher = { region: { from: FRAME }, regex: REQUEST };

/** A menu that the user opened. It looks like a dialog, but Claude waits for no answer. */
const ownMenu: ScreenMatcher = {
  any: [
    // Unless it asks something, which Claude may have done by itself.
    { region: { from: FRAME }, regex: "^▔.*\\n  \\S(?!.*\\?\\n)" },
    // Without the alternate screen a menu has a dialog's frame, right below its command.
    { region: { above: FRAME, last: 1 }, regex: "^❯ /" },
    // What a key opens has no command, but a search field or a setting's hints.
    { region: panel, line: "^ {2,4}⌕ " },
    { region: { ...panel, last: 2 }, regex: "esc\\sto\\sclose$|enter\\sto\\ssave" },
  ],
  not: [promptBox, request],
};

const viewer: ScreenMatcher = {
  region: panel,
  regex: "^ +(?:[\\w ]+ · )?showing det",
  not: [promptBox],
};

/** Key hints or a choice end the screen. */
const dialog: ScreenMatcher = {
  any: [
    { region: { last: 3 }, regex: "\\b(?:esc|enter)\\s+to\\s+(?!interrupt)\\w" },
    { region: { last: 12 }, line: "^ {0,4}❯ \\d+\\. " },
  ],
  not: [
    promptBox,
    ownMenu,
    viewer,
    // A half-drawn frame that ends in an answer, which may quote a dialog.
    { region: { from: "^\\S" }, regex: "^[●⏺✻∷]" },
  ],
};

const noTextField: ScreenMatcher = {
  region: panel,
  not: [{ line: "^  > |^ +❯ \\d\\. Tell Claude" }, { contains: "enter to submit · ctrl+g" }],
};

/** The list of conversations that ← opens. Its prompt box starts another conversation. */
const agentsView: ScreenMatcher = {
  any: [
    { line: `^(?:${BANNER}\\S+ +)?New sessions: ` },
    { region: { from: PROMPT_BOX }, regex: "^.*\\n❯ describe a task for a new" },
  ],
};

export const screen: readonly ScreenRule[] = [
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    modal: noTextField,
    all: [dialog],
    any: [request, { region: { last: 2 }, regex: "(?:enter\\sto\\sconfirm|tab\\sto\\samend)\\b" }],
  },
  { id: "dialog-or-menu", state: "blocked", modal: noTextField, ...dialog },
  {
    // The box stays below a dialog while it holds text, and for a moment after that.
    id: "dialog-over-typed-text",
    state: "blocked",
    visible: true,
    region: lastEntry,
    any: [
      { regex: `^╌|${REQUEST}` },
      { region: { above: PROMPT_BOX, last: 3 }, line: "^  Send or clear your message" },
    ],
    not: [{ regex: "^[^─╌▔]" }],
  },
  {
    id: "dialog-under-viewer",
    state: "blocked",
    visible: true,
    region: panel,
    regex: "^ +dialog waiting ·",
    not: [promptBox],
  },
  {
    id: "viewer-working",
    state: "working",
    visible: true,
    modal: true,
    any: [
      { region: panel, regex: "^ +working ·" },
      { region: entryAbovePanel, ...spinner },
    ],
    all: [viewer],
  },
  // The footer would say so if Claude worked or waited.
  {
    id: "viewer-at-rest",
    state: "idle",
    settle: 1,
    modal: true,
    ...viewer,
    regex: "^ +showing det",
  },
  { id: "viewer", state: "idle", hold: true, modal: true, ...viewer },
  {
    id: "own-menu-working",
    state: "working",
    visible: true,
    modal: noTextField,
    all: [ownMenu, { region: entryAbovePanel, ...spinner }],
  },
  {
    id: "own-menu-at-rest",
    state: "idle",
    settle: 1,
    modal: noTextField,
    region: entryAbovePanel,
    regex: `${TURN_ENDED}|^(?:∷ (?:interrupted|api error)|❯ /\\S.*\\n +⎿|${BANNER})`,
    all: [ownMenu],
  },
  { id: "own-menu", state: "idle", hold: true, modal: noTextField, ...ownMenu },
  {
    // Without the alternate screen, a menu that opens during a turn leaves the box below it.
    id: "own-menu-above-box",
    state: "idle",
    hold: true,
    modal: true,
    region: lastEntry,
    regex: "^─",
    line: "\\besc to \\w",
  },
  {
    // An interrupted conversation is listed as needing input too, but names no request.
    id: "agents-view-request",
    state: "blocked",
    any: [
      { region: { below: "^[❯ ] Needs input$" }, line: `^[❯ ] ${GLYPH} .*  (?:approve|answer:) ` },
      { region: footer, contains: "space to see more" },
    ],
    all: [agentsView],
  },
  {
    id: "agents-view-working",
    state: "working",
    modal: true,
    region: { below: "^[❯ ] Working$" },
    regex: `^(?:  (?!Completed)\\p{L}.*\\n){0,3}[❯ ] ${GLYPH} `,
    all: [agentsView],
  },
  { id: "agents-view", state: "idle", modal: true, ...agentsView },
  {
    // /clear shows the spinner while its hooks run: below itself, then below a bare banner.
    id: "clearing",
    state: "idle",
    hold: true,
    region: { above: PROMPT_BOX, from: `^❯ |^${BANNER}` },
    regex: `^(?:❯ /(?:clear|new|reset)\\b|${BANNER}).*\\n(?: .*\\n)*${GLYPH} `,
  },
  {
    // A command shows the bare spinner while its menu loads. A skill's turn soon adds more.
    id: "command-starting",
    state: "working",
    settle: 2,
    region: { above: PROMPT_BOX, from: "^❯ " },
    regex: `^❯ /\\S+\\n${GLYPH} \\S+…(?:\\n|$)`,
  },
  { id: "spinner", state: "working", visible: true, region: lastEntry, ...spinner },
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
    // The title is a frame ahead of the screen or behind it, also for a command that is no turn.
    id: "title-spinner-at-rest",
    state: "idle",
    hold: true,
    ...titleSpinner,
    any: [commandTyped, { region: lastEntry, regex: `${TURN_ENDED}|^${BANNER}` }],
  },
  { id: "title-spinner", state: "working", ...titleSpinner },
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
      // A notice that /compact repeats. It has an answer's bullet.
      { region: lastEntry, regex: '^● Task "[^"]*"\\s+completed\\s+in\\s+background' },
    ],
  },
  { id: "prompt-box", state: "idle", ...promptBox },
];
