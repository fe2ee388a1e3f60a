import type { DialogFacts, InputFacts } from "@nagi/core";
import { FOOTER, input as inputBox, notice } from "./screen.js";

// Seen in 3.0.76. A dialog has no frame, and begins with a heading in column 1.

const dialog = { region: { above: FOOTER }, heading: "^ Cline \\w" };

const approval: DialogFacts = {
  ...dialog,
  omit: ["\\[[yn]\\] (?=Approve|Deny)"],
  buttons: "^ +(Approve +Deny)$",
  summary: "\\?\\n+ (\\S+)\\n+([^]*?)\\n+ +\\[y\\] Approve",
  // More than two rows were seen drawn over one another.
  truncated: { region: { from: "^ Cline needs" }, regex: "^(?:.*\\n){6,}.*\\[y\\] Approve" },
  keys: { pick: { Approve: "y", Deny: "n" }, deny: ["n"] },
};

export const input: InputFacts = {
  dialogs: [
    // It cuts a command that does not fit, or draws it over other rows. The only sign is that the
    // blank rows below the heading have gone first.
    { ...approval, heading: "^ Cline needs.*\\n(?!\\n.*\\n\\n)", truncated: true },
    approval,
    {
      ...dialog,
      option: "^  (?:(?<mark>>)| ) (?=\\S)",
      keys: {
        // The last option is a text field, which takes digits as text.
        when: { region: { above: FOOTER, last: 1 }, line: "^    Type a response" },
        pick: "number",
        typed: "^Type a response",
        deny: ["esc"],
      },
    },
    dialog,
  ],
  promptBoxes: [
    {
      when: { ...inputBox, not: [notice] },
      region: { above: "^ *─+$", below: "^ *─+$" },
      omit: ["^ *❯"],
      placeholder: "^(?:What can I do for you\\?|Ask anything|Plan something)",
    },
  ],
  // A notice may open over the first box, and Enter there opens a browser.
  showsBoxEarly: true,
  needsEnterApart: true,
};
