import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 1.10.0. The editor, or the dialog that replaces it, lies between the last two rules.

/** The length keeps short dashes in typed text from counting. */
export const RULE = "^──.{28}";
const editor = { above: RULE, below: RULE };

/** A dialog's rows are indented and end in key hints; typed text starts in column 0. */
const dialog: ScreenMatcher = {
  region: { ...editor, last: 3 },
  regex: "\\b(?:enter|navigate)\\b",
  any: [{ contains: "cancel" }, { regex: "\\besc(?:ape)?\\b" }],
  not: [{ region: editor, line: "^[^\\s→>─]" }, { regex: "(?:^|\\n)\\S.*$" }],
};

/** Pi's own menus mark their selection, or have a search field, in column 0. A dialog's is indented. */
const ownMenu: ScreenMatcher = {
  region: editor,
  any: [{ line: ["^[→›] ", "^>(?: |$)|^  \\S"] }, { line: ["^>(?: |$)", " · .*ctrl\\+"] }],
  not: [{ region: { above: RULE, from: RULE }, regex: "^── " }],
};

/** A dialog that is taller than the pane loses its end, so its top rule is the only one. */
export const cutDialog: ScreenMatcher = {
  region: { below: RULE },
  regex: "^ \\S",
  not: [{ region: { above: RULE }, line: RULE }],
};

export const screen: readonly ScreenRule[] = [
  { id: "own-menu", state: "idle", hold: true, modal: true, ...ownMenu },
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    modal: { not: [{ line: "^ enter (?:to )?submit" }] },
    ...dialog,
  },
  { id: "cut-dialog", state: "blocked", ...cutDialog },
  {
    id: "spinner-in-rule",
    state: "working",
    visible: true,
    region: { above: RULE, from: RULE },
    regex: "^── [⠁-⣿] ",
  },
  { id: "editor", state: "idle", region: { above: RULE, from: RULE }, regex: RULE },
];
