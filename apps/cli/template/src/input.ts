import type { InputFacts } from "@nagi/core";

// Optional. With these, Nagi shows what the agent asks, and `nagi agent ask` can prompt it.
export const input: InputFacts = {
  // Add `keys` to a dialog once you have tried them, and `nagi agent answer` works too.
  dialogs: [{ region: { last: 1 } }],
  // The box is empty if nothing is left of its region after `omit`.
  promptBoxes: [{ when: { region: { last: 1 }, line: "^>" }, region: { last: 1 }, omit: ["^>"] }],
};
