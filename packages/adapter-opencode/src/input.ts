import type { DialogFacts, InputFacts, ScreenMatcher } from "@nagi/core";
import { inputBox, MENU_HEADING, textField } from "./screen.js";

// Seen in 1.19.5, and in Kilo 7.7.7. A dialog is a panel with a `┃` bar, in the input box's place.

/** The sidebar's last row, which is the screen's last, has the program's name and version. */
const columns = { before: "• \\w+ \\d[\\w.-]*(?=\\s*(?![^]))" };

const hints = (phrase: string): ScreenMatcher => ({ region: { last: 4 }, contains: phrase });
/** A menu or a field that floats above has the keyboard. */
const covered: ScreenMatcher = { line: MENU_HEADING };
const uncovered: ScreenMatcher = { not: [covered] };

const BAR = "^ *┃";
/** All that lies above the last run of rows with a bar. */
const TRANSCRIPT = "(?<![^])[^]*^(?! *┃).*";
const TABS = "^   \\S.*   Confirm$";

/** A panel grows to this many rows, and hides the rest of a command without a sign. */
const panel = { last: 15 };

const permission: DialogFacts = {
  when: hints("fullscreen"),
  columns,
  region: panel,
  heading: "^ *┃  △ Permission required",
  omit: [BAR, "(?<=^  )△ "],
  buttons: "^   (Allow once(?:   Allow always)?   Reject)",
  summary: "^ *┃    (?:# .*\\n.*\\n *┃  (\\$ [^]*?)^ *┃   Allow once|\\S (.*))",
  truncated: {
    region: panel,
    any: [
      // A diff always has a full panel, and a scroll bar if it is longer.
      { regex: "△ Permission required\\n *┃    (?!→ Edit).*(?:\\n.*){12}" },
      { regex: "△ Permission required\\n *┃    → Edit", line: "[▀▄█]$" },
    ],
  },
  keys: { when: uncovered, pick: "arrows", deny: ["esc"] },
};

const question: DialogFacts = {
  when: hints("esc dismiss"),
  columns,
  region: { last: 60 },
  omit: [TRANSCRIPT, BAR, TABS],
  option: "^  (?<number>\\d+)\\. (?:\\[.\\] )?",
  described: true,
  keys: {
    when: { not: [covered, textField] },
    pick: "number",
    typed: "^Type your own answer",
    deny: ["esc"],
  },
};

export const input: InputFacts = {
  dialogs: [
    permission,
    // The same on the whole screen, where nothing shows whether it goes on below.
    { ...permission, when: hints("minimize"), region: {}, truncated: true },
    {
      ...permission,
      when: { region: { last: 4 }, line: "┃   Confirm   Cancel" },
      heading: "^ *┃  △ Always allow",
      buttons: "^   (Confirm   Cancel)",
      summary: undefined,
      truncated: { region: panel, regex: "△ Always allow(?:\\n.*){13}" },
      keys: { when: uncovered, pick: "arrows" },
    },
    {
      when: hints("esc cancel"),
      columns,
      region: { ...panel, from: "^ *┃  △ Reject permission" },
      omit: [BAR, "(?<=^  )△ ", "(?<=differently)[^]*"],
      keys: { when: uncovered, deny: ["enter"], endsDenial: true },
    },
    {
      ...question,
      when: hints("enter toggle"),
      keys: { when: question.keys?.when, deny: ["esc"] },
    },
    question,
    // The review of several answers.
    {
      ...question,
      option: undefined,
      buttons: "^  ⇆ tab  enter (submit)",
      keys: { when: uncovered, pick: { submit: "enter" }, deny: ["esc"] },
    },
  ],
  promptBoxes: [
    {
      when: {
        ...inputBox,
        not: [covered, { region: { last: 4 }, line: "┃  Shell(?:$|   )|exit shell mode" }],
      },
      columns,
      region: { above: "^(?! *┃)(?<=┃.*\\n)", last: 12 },
      omit: [
        TRANSCRIPT,
        // The agent and the model, and the padding above them.
        "^ *┃(?:\\n *┃ +\\S.*)+(?![^])",
        // The padding on top, and the first row's bar. A further bar is a further row of a draft.
        "(?<![^])\\n* *┃\\n *┃",
        // Its colour depends on the theme.
        '(?<![^])  Ask anything(?:…|\\.{3}) "[^"]*"',
      ],
    },
  ],
};
