import type { DialogFacts, InputFacts } from "@nagi/core";
import { cutDialog, RULE } from "./screen.js";

// Seen in 1.10.0. Dialogs come from extensions, and all have the same few forms.

const LIST_HINTS = "^ ↑↓ navigate";
const FIELD_HINTS = "^ enter (?:to )?submit";

const list: DialogFacts = {
  when: { region: { above: RULE, last: 2 }, line: LIST_HINTS },
  region: { above: LIST_HINTS, below: RULE },
  option: "^ (?:(?<mark>→)| ) (?=\\S)",
  summary: "^([^]*)\\n\\n [→ ] ",
  keys: { pick: "arrows", deny: ["esc"] },
};

const cut: DialogFacts = {
  when: cutDialog,
  region: { below: RULE },
  // What is left of the footer.
  omit: ["^\\S.*"],
  truncated: true,
  keys: { deny: ["esc"] },
};

export const input: InputFacts = {
  dialogs: [
    list,
    { ...cut, omit: ["^\\S.*", `${LIST_HINTS}[^]*`], option: list.option },
    cut,
    // An editor has rules of its own.
    {
      when: { region: { above: FIELD_HINTS, last: 1 }, regex: RULE },
      region: { above: `${RULE}.*\\n(?:[^─].*\\n)*${RULE}.*\\n enter `, below: RULE },
    },
    { region: { above: FIELD_HINTS, below: RULE }, omit: ["^>.*"] },
  ],
  promptBoxes: [{ region: { above: RULE, below: RULE } }],
  commandPrefixes: ["!"],
};
