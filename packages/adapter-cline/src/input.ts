import type { InputFacts } from "@nagi/core";
import { FOOTER, input as inputBox, notice } from "./screen.js";

// Seen in 3.0.76. A dialog has no frame, and begins with a heading in column 1.

const dialog = { region: { above: FOOTER }, heading: "^ Cline \\w" };

export const input: InputFacts = {
  dialogs: [
    {
      ...dialog,
      omit: ["\\[[yn]\\] (?=Approve|Deny)"],
      buttons: "^ +(Approve +Deny)$",
      summary: "\\?\\n+ (\\S+)\\n+([^]*?)\\n+ +\\[y\\] Approve",
      // The dialog has a fixed height. It cuts what does not fit, or draws it over other rows,
      // with no sign but that it has used up its blank rows.
      truncated: { region: { from: "^ Cline needs" }, regex: "^(?:.*\\n){6,}.*\\[y\\] Approve" },
      keys: { pick: { Approve: "y", Deny: "n" }, deny: ["n"] },
    },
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
