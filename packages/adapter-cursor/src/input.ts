import type { InputFacts } from "@nagi/core";

// From other integrators' descriptions. Nothing was tried, so there are no keys and no prompt box.

export const input: InputFacts = {
  dialogs: [
    {
      region: { last: 14 },
      heading: "^ *\\$ .*Waiting for approval|^[ │]*\\w[\\w ]* this (?:command|file)\\?",
      omit: ["^ *[┌└]─.*", "^ │", "│$", " Waiting for approval.*", " \\(enter\\)"],
      option: "^ *(?:(?<mark>→) )?(?=\\w.*\\((?:[yn]\\)|tab|shift|esc))",
      summary: "^ *(\\$ .*) Waiting for approval",
    },
  ],
};
