import type { InputFacts } from "@nagi/core";

// From Hermes's source. Nothing was tried, so there are no keys and no prompt box.

/** A dialog is the last box. Its hints, with their countdown, stand below it. */
const box = { region: { above: "^╰", below: "^╭" }, omit: ["^│ ?", "│$"] };

export const input: InputFacts = {
  dialogs: [
    {
      ...box,
      option: "^(?:(?<mark>❯)| ) (?<number>\\d+)\\. ",
      summary: "^│ ⚠\\S* +(.*)\\n(?:│ *│\\n)?(.*)",
    },
    box,
  ],
};
