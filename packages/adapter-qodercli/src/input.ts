import type { InputFacts } from "@nagi/core";

// Only the start-up dialogs were seen (1.1.52); the rest follows Qoder's own texts. Nothing was
// tried, so there are no keys and no prompt box.

/** A dialog has a title, and a rule below it. */
const dialog = { region: { from: "^ \\S.*\\n─" }, omit: ["^─+$", "^ > Enter your response.*"] };

export const input: InputFacts = {
  dialogs: [
    {
      ...dialog,
      option: "^  (?:(?<mark>❯)| ) (?<number>\\d+)\\. ",
      summary: "^ (Permission Required)\\n─+\\n((?:.+\\n)+)",
    },
    { ...dialog, when: { region: { last: 3 }, contains: "enter your response" } },
  ],
};
