import type { DialogFacts, DialogKeys, InputFacts, ScreenMatcher } from "@nagi/core";
import { FRAME, PROMPT_BOX } from "./screen.js";

// Seen in 2.1.358. A dialog is all that follows the last frame, which no other text can imitate.

const hints = (phrase: string): ScreenMatcher => ({ region: { last: 3 }, contains: phrase });
const box: ScreenMatcher = { region: { from: PROMPT_BOX }, regex: "^─" };

/** The hints of a list. They change when a text field takes the focus, and digits become text. */
const listHasFocus: ScreenMatcher = {
  any: [
    hints("tab to amend · esc to cancel"),
    hints("enter to confirm · esc to cancel"),
    hints("enter to select · esc to cancel"),
    // An option that cannot be amended has a text field's hint, so only its label tells.
    {
      region: { from: "^ {1,3}❯ \\d+\\. " },
      regex: "^ +❯ [2-9]\\. Yes, (?:and )?(?:always allow|allow|switch to|don.t ask again for)\\s",
    },
  ],
  not: [box],
};
const digits: DialogKeys = { when: listHasFocus, pick: "number", deny: ["esc"] };

const NUMBERED = "^ {1,3}(?:(?<mark>❯)| ) (?<number>\\d+)\\. (?:\\[.\\] )?";
const omit = [
  "^[─▔╌]+$",
  // The bar beside a command of several rows.
  "^ │(?= |$)",
  "^ [↑↓] \\d+ more lines?$",
];

const permission: DialogFacts = {
  region: { from: FRAME },
  omit,
  option: NUMBERED,
  summary: "^[─▔].*\\n (Bash command.*)\\n(?:(?: .*)?\\n)*╌+\\n([^╌]*)",
  truncated: {
    any: [
      { region: { last: 4 }, line: "^ [↑↓] \\d+ more lines?$" },
      { region: { from: FRAME }, contains: "cannot be shown in full" },
      { region: { from: FRAME }, line: "… ?\\+\\d+ lines|ctrl\\+o to expand" },
      // The end of a plan whose start is out of sight.
      { region: { from: FRAME }, regex: "^.*\\n +Would you like to proceed" },
    ],
  },
  keys: digits,
};

const question: DialogFacts = {
  when: { region: { from: FRAME }, regex: "^─.*\\n  Ask(?: ·|  |\\n)" },
  region: { from: FRAME },
  omit: ["^─+$", "^ {7}(?:Next|Submit)$"],
  option: NUMBERED,
  described: true,
  summary: "^  Ask.*\\n\\n((?:  [^\\s❯].*\\n)+)",
  keys: { ...digits, typed: "^Type something" },
};

const plan: DialogFacts = {
  when: { region: { from: FRAME }, regex: "^.*\\n +Would you like to proceed" },
  region: { from: "^[─▔].*\\n +Ready to code\\?" },
  omit: [...omit, "^ +shift\\+tab to approve with this feedback$"],
  option: NUMBERED,
};

/** Folder trust, a new MCP server and the like. */
const unnumbered: DialogFacts = {
  when: { region: { last: 3 }, contains: "enter to confirm", not: [box] },
  region: { from: FRAME },
  omit,
  option: "^ {1,2}(?:(?<mark>❯)| ) (?=\\S)",
  truncated: permission.truncated,
};

/** Typed text keeps the box on screen, below the dialog, and the keys go to the box. */
const aboveBox = (dialog: DialogFacts): DialogFacts => ({
  ...dialog,
  when: {
    region: { above: PROMPT_BOX, from: FRAME },
    line: "^  (?:Send or clear your message|You can answer in a moment)",
    ...(dialog.described && { regex: "^─.*\\n  Ask" }),
  },
  region: { above: PROMPT_BOX, from: FRAME },
});

export const input: InputFacts = {
  dialogs: [
    aboveBox(question),
    aboveBox(permission),
    question,
    plan,
    permission,
    unnumbered,
    // A dialog that is taller than the pane.
    { ...permission, when: { not: [{ line: FRAME }] }, region: {}, truncated: true },
  ],
  promptBoxes: [
    {
      when: {
        region: { from: PROMPT_BOX },
        regex: "^.*\\n❯",
        not: [{ line: "^ +search prompts:|^ +no matching prompt" }],
      },
      region: { above: "^─", below: "^─" },
      omit: ["^❯"],
      // Any suggestion, but not the invitation to write to a subagent.
      placeholder: "^(?!\\[|Message @)",
    },
  ],
  commandPrefixes: ["!"],
};
