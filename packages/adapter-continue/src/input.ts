import type { DialogFacts, InputFacts } from "@nagi/core";
import { input as inputFrame } from "./screen.js";

// Seen in 1.5.47.

const FRAME = ["^╭─+╮$", "^╰─[^]*", "^│", "│$"];

const approval: DialogFacts = {
  when: { region: { last: 8 }, contains: "(esc)" },
  region: { from: "^╭" },
  // In a narrow pane a label wraps below its key.
  omit: [...FRAME, " +\\((?:tab|shift\\+tab|esc)\\) *$"],
  option: "^ {2}(?:(?<mark>>)| ) (?=\\S)",
  summary: "(?<![^])╭.*\\n│ +│\\n((?:│ {2}\\S.*\\n)+)",
  // It shows the start of a command or a file, and of some tools only the number of arguments.
  truncated: {
    region: { from: "^│ {2}⎿" },
    any: [{ regex: "\\.(?:[ │\\n]*\\.){2}(?: \\(\\d| *│)" }, { contains: "⎿ Will call" }],
  },
  keys: {
    pick: { Continue: "tab", "No, and tell Continue what to do differently": "esc" },
    deny: ["esc"],
  },
};

const question: DialogFacts = {
  region: { from: "^╭" },
  omit: [...FRAME, "^ +\\(or start typing[^]*", "(?<=^ {2})\\? "],
  option: "^ {4}(?:(?<mark>❯)| ) (?=\\S)",
};

export const input: InputFacts = {
  dialogs: [
    approval,
    // An approval that is taller than the pane.
    { ...approval, region: {}, summary: undefined, truncated: true },
    {
      ...question,
      when: { region: { last: 6 }, contains: "Enter select" },
      keys: { pick: "arrows" },
    },
    // A text field, whose `❯` is no option, or a dialog of another kind.
    { ...question, omit: [...(question.omit ?? []), "^ {4}❯ [^]*"], option: undefined },
  ],
  promptBoxes: [
    {
      when: { ...inputFrame, line: "^│ [^\\s$]" },
      // Only an empty box shows a placeholder, so its first row tells.
      region: { below: "^╭", first: 1 },
      omit: ["^│ \\S ▋Ask anything.*"],
    },
  ],
  commandPrefixes: ["!"],
  needsEnterApart: true,
};
