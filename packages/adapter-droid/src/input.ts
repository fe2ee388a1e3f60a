import type { InputFacts } from "@nagi/core";

// Only the login screen was seen (0.225.2); the rest follows Droid's own texts. Nothing was tried,
// so there are no keys and no prompt box.

export const input: InputFacts = {
  dialogs: [
    {
      when: { region: { last: 8 }, contains: "type your own answer" },
      region: { from: "^ ?ASK USER" },
      omit: ["^ ?ASK USER.*", "^ ?↑/↓.*"],
      option: "^ (?:(?<mark>>)| ) (?=\\S)",
    },
    { region: { from: "^Please login with" }, option: "^(?:(?<mark>>)| ) (?=\\S)" },
    // An approval, below the call that it is for.
    {
      region: { from: "^ {1,3}\\w+ +\\(" },
      omit: ["^ ?[╭╰]─.*", "^ ?│", "│$"],
      option: "^ (?:(?<mark>>)| ) (?=\\S)",
    },
  ],
};
