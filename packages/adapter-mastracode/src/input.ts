import type { DialogFacts, InputFacts, ScreenMatcher } from "@nagi/core";

// Seen in 0.32.1. The prompt box is always in sight. An approval or a menu floats over the
// transcript, and a question is the box above the prompt box.

const HEADING = "⚠ Tool Approval Required";
const BUTTONS = "Allow\\? yes  no";

const approval: DialogFacts = {
  // The transcript around it shows the whole command, which could imitate an approval.
  when: { not: [{ regex: `${HEADING}[^]*${HEADING}` }, { regex: `${BUTTONS}[^]*${BUTTONS}` }] },
  columns: { from: HEADING, width: 65, centredBefore: "(?<=╯)" },
  region: { from: `^${HEADING}` },
  omit: ["^⚠ ", `(?<=^${BUTTONS}.*)$[^]*`],
  buttons: "^Allow\\? (yes  no(?:  always allow \\w+(?: \\w+)*)?)",
  summary: "^Tool: ([a-z]+)[^]*?^Arguments:\\n  \\w+: ((?:.+\\n)+)",
  truncated: {
    region: { above: `^${BUTTONS}`, from: `^${HEADING}` },
    regex: "…|\\blines\\)|\\(truncated\\)",
  },
  keys: { pick: { yes: "y", no: "n" }, deny: ["n"] },
};

const PROMPT_BOX = "^╭";
const asking = { above: PROMPT_BOX, from: "^╭" };
const hints = (line: string): ScreenMatcher => ({ region: { ...asking, last: 2 }, line });

const question: DialogFacts = {
  when: hints("^│ ↑↓ to navigate"),
  region: asking,
  omit: ["^[╭╰].*", "^│ ?", "│$", "(?<![^])\\nQuestion *$", "^(?:↑↓ to|Space to|Enter to) .*"],
  option: "^(?:(?<mark>→)| ) (?=\\S)",
  described: true,
  keys: { pick: "arrows", typed: "^✎", deny: ["esc"] },
};

const ANY_HINTS = "^│ +(?:↑↓ to navigate|Space to toggle|Enter to submit)";

export const input: InputFacts = {
  dialogs: [approval, question, { when: hints(ANY_HINTS), region: asking, omit: question.omit }],
  promptBoxes: [
    {
      when: { region: { from: PROMPT_BOX }, regex: "^.*\\n│ [›/@]", not: [hints(ANY_HINTS)] },
      region: { above: "^╰", below: PROMPT_BOX },
      omit: ["^│(?: ›)?", "│$"],
      floatingMenus: true,
    },
  ],
  commandPrefixes: ["!"],
};
