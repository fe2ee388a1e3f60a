import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 3.0.76. The input is `❯` between two rules, above a footer. Each message has a mark in
// column 1, a spinner while it is under way, and its text further right.

export const FOOTER = "^.*[○●] Plan [○●] Act";
const transcript = { above: "^─+\\n❯" };
/** Between words that may wrap beside the scroll bar. */
const GAP = "[\\s█▄▀]+";

export const input: ScreenMatcher = {
  region: { above: FOOTER },
  regex: "(?:^|\\n) *─+\\n *❯.*\\n(?:  .*\\n)*? *─+(?:\\n.*)?$",
};

/** An advertisement over the start screen. Enter would open a browser. */
export const notice: ScreenMatcher = {
  region: { last: 12 },
  line: "Press Enter to \\w+, any other key",
  any: [{ not: [input] }, { region: "screen", line: "^ {9,}@{9}", not: [{ line: "^ [❯*] " }] }],
};

export const screen: readonly ScreenRule[] = [
  {
    // Whatever stands in the input's place. A menu leaves the ends of the rules in sight.
    id: "dialog",
    state: "blocked",
    visible: true,
    region: { above: FOOTER, last: 2 },
    regex: "\\S",
    not: [{ line: "^─|^ +─{4}(?:.*─)?$" }],
  },
  { id: "notice", state: "blocked", ...notice },
  {
    id: "spinner",
    state: "working",
    visible: true,
    modal: { not: [input] },
    line: "^ [⠀-⣿] ",
  },
  { id: "covered-input", state: "idle", hold: true, modal: { line: "─" }, not: [input] },
  {
    // A menu has no frame and may hide the spinner. An answer may end with the same words, so the
    // earlier state is not held for good.
    id: "own-menu",
    state: "idle",
    settle: 30,
    modal: true,
    region: { above: "^ *─+\\n *❯" },
    regex: `(?:\\n {4,}|,${GAP})Esc(?:/Enter)?${GAP}(?:to${GAP})?(?:close|cancel|go${GAP}back)[ █▄▀]*(?:\\n|$)`,
  },
  {
    id: "long-answer",
    state: "idle",
    settle: 5,
    region: { ...transcript, last: 4 },
    regex: "[^]+",
    not: [{ region: transcript, line: "^ \\S " }],
  },
  { id: "input", state: "idle", ...input },
];
