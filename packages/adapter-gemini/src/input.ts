import type { DialogFacts, InputFacts, ScreenMatcher } from "@nagi/core";
import { INPUT } from "./screen.js";

// Seen in 0.72.0.

const hints = (phrase: string): ScreenMatcher => ({ region: { last: 4 }, contains: phrase });

/** A list that is too long for its frame scrolls, and shows only some of its options. */
const scrolls: ScreenMatcher = { region: { from: "^ ?╭" }, line: "^ ?│ +[▲▼] " };

const FRAMES = ["^ ?(?:│ )?[╭╰]─+[╮╯](?: │)?$", "^ ?│(?: │)?", "(?:│ )?│$"];

const box: DialogFacts = {
  when: { region: { last: 1 }, line: "^ ?╰─" },
  region: { from: "^ ?╭" },
  omit: FRAMES,
  option: "^ {1,3}(?:(?<mark>●)| ) +(?<number>\\d+)\\. ",
};

/** A tool asks for approval. Its last option, which Esc picks, refuses. */
const approval: DialogFacts = {
  ...box,
  when: hints("(esc)"),
  summary: "(?<![^])╭.*\\n│ \\? (Shell) [^]*?^│ ╭.*\\n((?:│ │.*\\n)+)",
  truncated: { region: { from: "^╭" }, line: "\\.\\.\\. .*\\bhidden\\b" },
  keys: { pick: "number", typed: "external editor", deny: ["esc"] },
};

const question: DialogFacts = {
  ...box,
  when: hints("Esc to cancel"),
  omit: [...FRAMES, "^ Answer Questions *$", "^ [▲▼] *$", "^ Enter to s(?:elect|ubmit) ·[^]*"],
  described: true,
};

export const input: InputFacts = {
  dialogs: [
    {
      ...approval,
      when: { all: [hints("(esc)")], region: { from: "^╭", first: 2 }, line: "^│ \\? Shell " },
    },
    { ...approval, summary: "(?<![^])╭.*\\n(?:│ Action Required.*\\n.*\\n)?│ \\? +(\\S.*?)│$" },
    // An approval that is taller than the pane.
    { ...approval, region: {}, summary: undefined, truncated: true },
    // Several options can be ticked.
    {
      ...question,
      when: { region: { from: "^╭" }, line: "^│ . +\\d+\\. \\[.\\] " },
      keys: { deny: ["esc"] },
    },
    {
      ...question,
      // While the last option has the focus it is a text field, and a digit would be typed there.
      keys: {
        when: { ...hints("Enter to select"), not: [scrolls] },
        pick: "number",
        typed: "^Enter a custom value",
        deny: ["esc"],
      },
    },
    // A text field, or the answers to review.
    {
      ...question,
      when: hints("Enter to submit ·"),
      option: undefined,
      summary: "^│ (Review your answers):",
      keys: { deny: ["esc"] },
    },
    // Trust, a missing model, the quota. Esc may quit here.
    { ...box, keys: { when: { not: [scrolls] }, pick: "number" } },
    // The field of this one may hold an API key.
    { ...box, omit: ["^ ?│ +│.*│ +│$", ...FRAMES], option: undefined },
  ],
  promptBoxes: [
    {
      // An answer or a frame below it shows that it is an earlier prompt.
      when: { region: { from: INPUT }, regex: "^ ?[>*]", not: [{ line: "^[✦╭]" }] },
      // Only an empty box shows a placeholder, so its first row tells.
      region: { from: INPUT, first: 1 },
      omit: ["^ ?[>*] {3,4}(?:Type your message or @|Press 'Esc' for NORMAL mode).*"],
    },
  ],
  // Enter in the dialog that follows would trust the folder.
  showsBoxEarly: true,
  // For 40 ms after a paste, Enter is a line break.
  needsEnterApart: true,
};
