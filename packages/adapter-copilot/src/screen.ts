import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 1.0.102. The input is `❯` between two rules or, where Copilot can learn the terminal's
// colours, `┃` between `╻▄` and `╹▀`. The transcript and typed text never reach column 0.

/** Column 0 of the main view, which an open sidebar moves to the right. */
export const START = "^(?:[^│\\n]{20,80}│)?";
const footer = { below: `${START}[─╹]` };

const inputAt = (start: string): ScreenMatcher => ({
  region: { above: `${start}[─╹]`, below: `${start}[─╻]` },
  regex: `${start}(?:[❯!┃]|\\(reverse-i-search)`,
  not: [{ region: { below: `${start}[─╹]` }, line: `${start}╰─` }],
});
/** Column 0 is tried on its own, since typed text may quote a screen that has a sidebar. */
const input: ScreenMatcher = { any: [inputAt("^"), inputAt(START)] };

/** Copilot's requests end the screen with a frame, which holds a numbered choice or key hints. */
const request: ScreenMatcher = {
  region: { last: 1 },
  regex: `${START}[╰─]─`,
  any: [
    { region: { last: 14 }, line: "^[ │]+❯ \\d+\\. " },
    { region: { last: 4 }, line: "(?:·|^[ │]+) ?enter \\w" },
  ],
  not: [input, { region: { last: 3 }, regex: "\\besc (?:to )?close\\b" }],
};

/** The input opens below a question, with no footer, while "Other" has the focus. */
export const ownAnswer: ScreenMatcher = {
  region: { above: `${START}─.*\\n${START}❯`, last: 3 },
  contains: "esc cancel",
  all: [{ region: { last: 1 }, regex: `${START}──` }],
};

/** Any other key hints in the input's place. A menu has them below its frame, if it has one. */
const hints: ScreenMatcher = {
  region: { last: 4 },
  regex: "\\besc[\\s│]+(?:to[\\s│]+)?(?:cancel|close|exit|back|go back)\\b",
  not: [input],
};

export const screen: readonly ScreenRule[] = [
  {
    id: "status-row",
    state: "working",
    visible: true,
    region: footer,
    line: `${START} [○◎◉●] (?:(?:Working|Waiting for|Cancelling)\\b|.*\\besc (?:esc|again|to|cancel|interrupt)\\b)`,
    all: [input],
  },
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    // A text field is a `❯` between two rules of its own.
    modal: { region: { last: 7 }, not: [{ regex: "─\\n[ │]+❯.*\\n[ │]+─" }] },
    ...request,
  },
  { id: "own-answer", state: "blocked", visible: true, modal: false, ...ownAnswer },
  {
    id: "unframed-question",
    state: "blocked",
    region: { last: 14 },
    regex: "\\?\\n {0,2}[❯ ] 1\\. ",
    all: [hints],
  },
  {
    id: "own-menu",
    state: "idle",
    hold: true,
    modal: true,
    // Or the row of tabs, with another tab than the conversation's chosen.
    any: [hints, { region: { first: 1 }, line: "^ {1,2}Current .*\\[[\\w ]+\\]", not: [input] }],
  },
  { id: "input", state: "idle", ...input },
];
