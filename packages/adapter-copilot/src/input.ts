import type { DialogFacts, InputFacts, ScreenMatcher } from "@nagi/core";
import { ownAnswer, START } from "./screen.js";

// Seen in 1.0.102. Only frames and rules reach the first column of the main view.

/** An open sidebar moves the main view to the right, and the last edge shows how far. */
const columns = { from: `(?<=${START})[╰╹─][─▀]` };

const hints = (phrase: string): ScreenMatcher => ({ region: { last: 4 }, contains: phrase });

const TABS = "^ {1,2}\\[?Current\\b.*";
/** "(Esc to stop)", which in a narrow pane wraps in a column of its own, beside the label. */
const FIELD_HINT = "\\(Esc ";
/** The last option is a text field while it has the focus, and a digit would be typed there. */
const fieldHasFocus: ScreenMatcher = {
  region: { from: "^│ (?:❯ ?| {1,2})\\d+\\. " },
  regex: "^│ ❯",
  line: FIELD_HINT,
};

const request: DialogFacts = {
  when: { region: { last: 1 }, regex: "╯$" },
  columns,
  region: { from: "^╭" },
  omit: [TABS, "^(?:│ )?[╭╰─]─+[╮╯]?(?: │)?$", "^│(?: │)?", "(?:│ )?│$"],
  option: "^ (?:(?<mark>❯) ?| {1,2})(?<number>\\d+)\\. ",
  summary: "(?<![^])(?=[^]*^│ Do you want to (run) this)[^]*?^│ ╭.*\\n((?:│ │.*\\n)+)",
  keys: {
    when: {
      ...hints("enter to select"),
      not: [fieldHasFocus],
    },
    pick: "number",
    typed: FIELD_HINT,
    deny: ["esc"],
  },
};

const question: DialogFacts = {
  columns,
  region: { above: "^ (?:.* · )?enter accept", below: "^─" },
  omit: ["^ Copilot needs information\\.$"],
  option: "^ (?:(?<mark>❯)| ) (?:[•✓] )?(?=\\S)",
  summary: "^ Copilot needs information\\.\\n((?:.+\\n)+)",
};

export const input: InputFacts = {
  dialogs: [
    request,
    // A request that is taller than the pane.
    { ...request, region: {}, truncated: true },
    // A text field, whose `❯` is no option.
    {
      ...question,
      when: { region: { last: 7 }, regex: "─\\n.* ❯.*\\n.* ─" },
      omit: [...(question.omit ?? []), "^ ─[^]*"],
      option: undefined,
    },
    { ...question, when: hints("space toggle"), keys: { deny: ["esc"] } },
    {
      ...question,
      keys: { when: { not: [ownAnswer] }, pick: "arrows", typed: "^Other \\(type", deny: ["esc"] },
    },
  ],
  promptBoxes: [
    {
      when: {
        region: { above: `${START}[─╹]`, below: `${START}[─╻]` },
        regex: `${START}[❯┃]`,
        not: [{ region: { last: 2 }, line: "any key close help|exit shell mode| · Shell · " }],
      },
      columns,
      region: { above: "^[─╹]", below: "^[─╻]" },
      omit: ["^[❯┃]"],
    },
  ],
  commandPrefixes: ["!"],
};
