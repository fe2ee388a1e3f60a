import type { DialogFacts, InputFacts, ScreenMatcher } from "@nagi/core";
import { COMPOSER } from "./screen.js";

// Seen in 0.177.3. A dialog has no frame: it is the indented rows below the last transcript entry.

const hints = (phrase: string): ScreenMatcher => ({ region: { last: 3 }, contains: phrase });

/** The start of a transcript entry. A highlighted option starts as a prompt does. */
const ENTRY = "^(?:[•◦■▸⚠✔✗]|› (?!\\d+\\. ))";
const OPTION = "^(?:(?<mark>[›>])| ) (?<number>\\d+)\\. ";
const CUT = "^  \\[… \\d+ lines\\].*";

const approval: DialogFacts = {
  when: hints("enter to confirm or esc to cancel"),
  region: { above: "^  Press enter to confirm", below: ENTRY },
  heading: "^  (?:Would you like to|Do you want to) ",
  option: OPTION,
  summary: "^  (?:Would you like to )?(run)[^]*?^  \\$ ([^]*?)^[› ] 1\\. Yes",
  truncated: { region: { last: 30 }, line: CUT },
  keys: { pick: "number", deny: ["esc"] },
};

const question: DialogFacts = {
  region: { from: "^  Question \\d+/\\d+" },
  omit: ["^  ─+$", " \\(\\d+ unanswered\\)"],
  option: "^  (?:(?<mark>›)| ) (?<number>\\d+)\\. ",
  described: true,
  summary: "^  Question.*\\n((?:  [^\\s›].*\\n)+)",
  when: { region: { last: 3 }, contains: "to submit" },
  keys: { when: hints("tab to add notes"), pick: "number", deny: ["esc"] },
};

/** Before the first prompt a dialog has the screen to itself. */
const startUp: DialogFacts = {
  when: { not: [{ line: `${ENTRY}|^  >_ ` }] },
  region: {},
  option: OPTION,
  described: true,
};

/** Such as "Implement this plan?". */
const offer: DialogFacts = {
  region: { from: "^  \\S.*\\?\\n[› ] 1\\. " },
  option: OPTION,
  described: true,
};

/** The last rows are the footer, and a blank row or a rule parts them from the typed text. */
const composer = { from: COMPOSER };

export const input: InputFacts = {
  dialogs: [
    approval,
    // A dialog that has pushed the transcript off the screen.
    { ...approval, region: { above: "^  Press enter to confirm" } },
    question,
    startUp,
    offer,
  ],
  promptBoxes: [
    {
      when: {
        region: composer,
        regex: "^›",
        not: [{ region: { last: 2 }, line: "^  Find: |-i-search|\\besc (?:close|cancel|back)" }],
      },
      region: composer,
      omit: ["^›", "\\n(?:─+)?(?:\\n.+){1,3}(?![^])"],
      placeholder: "^[^\\[]",
    },
  ],
  commandPrefixes: ["!"],
};
