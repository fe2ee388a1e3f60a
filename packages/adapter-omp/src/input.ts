import type { DialogFacts, InputFacts, ScreenMatcher } from "@nagi/core";
import { STATUS_LINE } from "./screen.js";

// Seen in 18.2.3. A dialog is the last box, with its title in the top edge.

const hints = (phrase: string): ScreenMatcher => ({ region: { last: 5 }, contains: phrase });

const box = { from: "^╭" };
const omit = ["^╭─ ", "(?<!─)─+╮$", "^[├╰]─+[┤╯]$", "^│ ?", "│$"];

/** An approval, or an extension's choice. */
const list: DialogFacts = {
  when: hints("up/down navigate"),
  region: box,
  omit,
  option: "^ (?:(?<mark>❯)| ) (?=\\S)",
  summary: "^╭─ (Allow tool: \\S+).*\\n.*\\n│ (?:Command|Path): ([^]*?)^│ (?: ❯ |   )Approve",
  truncated: { region: box, contains: "elided…]" },
  keys: { pick: "arrows", deny: ["esc"] },
};

const question: DialogFacts = {
  region: box,
  omit: ["^╭─ Ask ─+╮$", ...omit],
  option: "^(?:(?<mark>❯)| ) [○◉☐☑] ",
  described: true,
  keys: { when: hints("enter select"), pick: "arrows", typed: "^Other \\(type", deny: ["esc"] },
};

export const input: InputFacts = {
  dialogs: [
    list,
    // A list that is taller than the pane.
    { ...list, region: {}, truncated: true },
    { ...question, when: hints("space toggle"), keys: { deny: ["esc"] } },
    question,
    // A text field.
    { region: { above: "^│ >", from: "^╭" }, omit },
  ],
  // The composer's shapes: below the status line, on a rail above it, or between rules above it.
  promptBoxes: [
    {
      when: { region: { below: STATUS_LINE }, line: "^╰─" },
      region: { below: STATUS_LINE },
      omit: ["^(?:╰─|│)", "(?:─╯|│)$"],
    },
    {
      when: { region: { above: STATUS_LINE, last: 1 }, regex: "^▎" },
      region: { above: STATUS_LINE, below: "^[^▎]" },
      omit: ["^▎"],
    },
    {
      when: { region: { below: "^──" }, regex: STATUS_LINE },
      region: { above: "^──", below: "^──" },
      omit: ["^❯"],
    },
  ],
  // The second runs Python.
  commandPrefixes: ["!", "$"],
  ignoresEarlyEnter: true,
};
