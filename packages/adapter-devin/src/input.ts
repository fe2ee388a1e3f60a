import type { InputFacts } from "@nagi/core";

// From other integrators' descriptions. Nothing was tried, so there are no keys and no prompt box.

const menu = {
  omit: ["^ ?⏺", "^↑↓ select[^]*"],
  option: "^[ │]*(?:(?<mark>❭)|·) (?<number>\\d+) ",
};

export const input: InputFacts = {
  dialogs: [
    { ...menu, region: { from: "^ ?⏺ " }, summary: "^ ?⏺ (.*)\\n +\\$ (.*)" },
    { ...menu, region: { from: "^Do you trust" } },
  ],
};
