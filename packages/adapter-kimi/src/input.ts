import type { DialogFacts, InputFacts, ScreenMatcher } from "@nagi/core";
import { RULE } from "./screen.js";

// Seen in 2.1.0. A dialog is the panel between the last two rules.

const hints = (phrase: string): ScreenMatcher => ({
  region: { above: RULE, last: 3 },
  contains: phrase,
});
const panel = { above: RULE, below: RULE };

const approval: DialogFacts = {
  region: panel,
  omit: ["^   ▶ (?!\\d+\\. )"],
  option: "^   (?:(?<mark>▶)| ) (?<number>\\d+)\\. ",
  summary: "^   ▶ (Run) this command\\?\\n[^]*?^   \\$ ([^]*?)\\n\\n",
  truncated: { region: panel, any: [{ line: "…$" }, { contains: "hidden (ctrl+e" }] },
  keys: { when: hints("choose"), pick: "number", typed: "feedback|^Revise", deny: ["esc"] },
};

const question: DialogFacts = {
  when: { region: panel, regex: "^  question\\n" },
  region: panel,
  omit: ["^  question\\n\\n.*"],
  option: "^   (?:(?<mark>→)| ) \\[(?<number>\\d+)\\] ",
  described: true,
  summary: "^  \\? ((?:.+\\n)+)|^  (Ready to submit.*)",
  keys: { when: hints("choose"), pick: "number", typed: "^Other\\b", deny: ["esc"] },
};

export const input: InputFacts = {
  dialogs: [
    question,
    // Several options can be ticked, and only colour shows the highlight.
    {
      ...question,
      option: "^   \\[.\\] ",
      keys: { when: hints("toggle"), deny: ["esc"] },
    },
    approval,
    // An approval that is taller than the pane.
    { ...approval, region: { above: RULE }, truncated: true },
    // Folder trust.
    {
      region: panel,
      omit: ["^  ↑↓ navigate.*", "\\n(?=\\n   [❯ ] Don't trust)"],
      option: "^   (?:(?<mark>❯)| ) (?=Trust this|Don't trust)",
      described: true,
    },
  ],
  promptBoxes: [
    {
      when: { region: { from: "^ ?╭" }, regex: "^.*\\n ?│ >" },
      region: { above: "^ ?╰", from: "^ ?╭" },
      omit: ["^ ?╭─+╮$", "^ ?│(?: >)?", "│$"],
    },
  ],
  commandPrefixes: ["!"],
};
