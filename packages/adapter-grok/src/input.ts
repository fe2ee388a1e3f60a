import type { DialogFacts, InputFacts } from "@nagi/core";
import { EDGE, hints, minimalInput, PANEL_TOP, planApproval, startQuestion } from "./screen.js";

// Seen in 1.0.41. Keys are given only while the hints show that the panel has the keyboard: Esc
// moves it to the transcript, and a text field would take a digit as text.

const frame = [`^(?!${EDGE}┃).*`, `${EDGE}┃ {0,2}`, " █$"];

const approval: DialogFacts = {
  region: { from: PANEL_TOP },
  omit: [...frame, "^← → narrow scope$"],
  option: "^(?<number>\\d) \\((?:(?<mark>●)|○)\\) ",
  // The command, and not the model's words for it.
  summary: "(?<![^]) *┃\\n *┃  (?!Allow ).+\\n((?: *┃  .+\\n)+)",
  truncated: {
    region: { from: PANEL_TOP },
    any: [
      { regex: "Ctrl-F to expand| …[ █]*\\n" },
      // In a low pane it leaves the command out, and shows only the model's words for it.
      { regex: "^ *┃\\n *┃  (?!Allow .*\\?\\n).*\\n(?: *┃  ←.*\\n)? *┃(?:\\n|  1 )" },
    ],
  },
  keys: {
    when: { region: hints, line: "^ *1/\\d:select" },
    // Never arrows and Enter. Option 1 has the highlight, and it turns all approvals off, where in
    // other agents 1 is a plain yes. So only the answers that count once get a key.
    pick: "number",
    typed: "^(?!No, reject|Yes(?:, proceed|, \\w+ once)?$)",
    deny: ["ctrl+c"],
  },
};

const question: DialogFacts = {
  when: { region: { from: PANEL_TOP }, line: "┃  z [(\\[]" },
  region: { from: PANEL_TOP },
  omit: [...frame, "^z [(\\[].[)\\]] [^]*"],
  option: "^(?<number>\\d) [(\\[].[)\\]] ",
  described: true,
  keys: {
    when: {
      region: hints,
      contains: "Tab:next answer",
      not: [{ region: { from: PANEL_TOP }, line: "Enter:edit$" }],
    },
    pick: "number",
    deny: ["X"],
  },
};

export const input: InputFacts = {
  dialogs: [
    {
      when: planApproval,
      region: { above: `${EDGE}╭`, last: 1 },
      omit: ["^ *◆ "],
      truncated: true,
    },
    question,
    approval,
    // A panel with no choices, such as a form.
    { region: { from: PANEL_TOP }, omit: frame },
    { when: startQuestion, region: { from: "\\?$" }, omit: ["^ +\\w.* {3}y\\n[^]*", "^ +"] },
  ],
  promptBoxes: [
    {
      when: {
        region: hints,
        // Other hints mean that the transcript has the keyboard. The start screen has none.
        any: [{ regex: "Shift\\+Tab:mode|Enter:(?:send|queue)" }, { not: [{ regex: "\\w:\\w" }] }],
        all: [{ region: { below: `${EDGE}╭` }, regex: "^ *│ ❯" }],
      },
      region: { above: `${EDGE}╰`, below: `${EDGE}╭` },
      omit: [`${EDGE}│(?: ❯)?`, "│$"],
      // Grok suggests the next prompt.
      placeholder: ".",
    },
    { when: minimalInput, region: { from: "^❯" }, omit: ["^❯", "\\n.*(?![^])"], placeholder: "." },
  ],
  commandPrefixes: ["!"],
  // An approval that opened just then would take an Enter that came with the text.
  needsEnterApart: true,
};
