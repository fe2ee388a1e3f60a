import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Only the start-up dialogs were seen (1.1.52). The rest follows Qoder's own texts and other
// integrators' descriptions.

/** The prompt below an edge. Dialogs mark their selected choice with `❯` instead. */
const INPUT = "^ ?[╭─▄].*\\n[ │]*[>*!](?! enter your response)(?: |$)";
const input: ScreenMatcher = { region: { from: INPUT }, regex: "^." };

const dialog: ScreenMatcher = {
  any: [
    { contains: ["navigate", "enter select"] },
    { contains: ["permission required", "allow"] },
    { contains: ["allow once", "allow for this session"] },
    { contains: ["waiting for user confirmation", "allow"] },
    { contains: ["awaiting approval", "allow"] },
    { contains: "allow once or always?" },
    { line: "^[ │]*asking user\\b" },
    { contains: "enter your response" },
    { contains: "review your answers:" },
  ],
};

/** An answer's rows are indented further, or start with a bullet. */
const SPINNER = "^ ?[⠁-⣿] \\S";

export const screen: readonly ScreenRule[] = [
  // The title says Ready during the start-up dialogs, so the screen goes first.
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    modal: { not: [{ contains: "> enter your response" }] },
    region: { last: 14 },
    ...dialog,
    not: [input],
  },
  {
    id: "title-action-required",
    state: "blocked",
    region: "title",
    regex: "^▲ .*\\| Action Required$",
  },
  {
    id: "shell-awaiting-input",
    state: "blocked",
    visible: true,
    modal: false,
    region: { last: 8 },
    line: "^ ?(?:[⠁-⣿!] )?(?:interactive )?shell awaiting input",
  },
  {
    id: "spinner",
    state: "working",
    visible: true,
    any: [
      { region: { above: INPUT, last: 5 }, line: SPINNER },
      {
        region: { last: 8 },
        line: `${SPINNER}|^ ?(?:\\S )?(?:thinking|generating)\\S* \\(esc to cancel, \\d`,
      },
    ],
  },
  { id: "title-working", state: "working", region: "title", regex: "^✦ .*\\| Working$" },
  { id: "input", state: "idle", ...input },
];
