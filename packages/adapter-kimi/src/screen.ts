import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 2.1.0. The transcript's bullets stand in column 1, and its text from column 3 on.

const INPUT_BOX = "^ ?╭─.*\\n ?│ [>!]";
export const RULE = "^ ?──";
const SPINNER = "^ {1,2}[🌑-🌘⠁-⣿]";

/** A panel between two rules has replaced the input box. */
const panel: ScreenMatcher = {
  region: { from: "^ ?[─╰]─" },
  regex: RULE,
  all: [{ region: { above: RULE, last: 40 }, line: "↑/?↓|↵|\\besc\\b" }],
};

/** A request ends in its hints, which write Enter as `↵`. A menu begins with them. */
const ownMenu: ScreenMatcher = {
  region: { above: RULE, below: RULE, first: 4 },
  regex: "\\besc\\b.{0,16}\\b(?:cancel|close|back)|· enter \\w|\\(type to search\\)",
  all: [panel],
  not: [
    { regex: "^ +(?:▶|question\\n)" },
    { region: { above: RULE, last: 2 }, contains: "↵" },
    // A start-up dialog, which has no footer below it yet.
    { region: { last: 1 }, regex: RULE },
  ],
};

/** It fills the screen, and its hints take the footer's place. */
const viewer: ScreenMatcher = {
  region: { last: 2 },
  regex: "^ ?[└╰─].*\\n.*(?:↑↓|\\besc (?:cancel|close|back))",
  not: [{ region: { from: INPUT_BOX }, regex: "╭" }],
};

export const screen: readonly ScreenRule[] = [
  { id: "own-menu", state: "idle", hold: true, modal: true, any: [ownMenu, viewer] },
  {
    id: "panel",
    state: "blocked",
    visible: true,
    modal: { region: { above: RULE, last: 2 }, not: [{ line: "^ +type (?:answer|feedback)" }] },
    ...panel,
  },
  {
    // The to-do list and queued messages may stand between the spinner and the box.
    id: "spinner",
    state: "working",
    visible: true,
    region: { above: INPUT_BOX, from: `^ [●✨✗]|${SPINNER}` },
    regex: SPINNER,
  },
  {
    id: "background-subagent",
    state: "working",
    visible: true,
    region: { below: "^ ?╰─" },
    line: "^ ?\\S.*  \\[\\d+ agents? running\\]",
  },
  {
    // A new turn takes its answer, a moment later.
    id: "background-subagent-completed",
    state: "idle",
    settle: 3,
    region: { above: INPUT_BOX, from: "^ [●✨✗]" },
    regex: "^ ● \\S+ agent completed in background",
  },
  { id: "input-box", state: "idle", region: { from: INPUT_BOX }, regex: "╭" },
];
