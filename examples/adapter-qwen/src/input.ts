import type { DialogFacts, InputFacts } from "@nagi/core";

const dialog: DialogFacts = {
  // A waiting tool's row starts with `?`, and the dialog follows it.
  region: { from: "^  \\? ", above: "^  \\S+ Waiting for user confirmation" },
  // The scroll bar, the marks around the tool's row, and hints.
  omit: ["(?<= )[█│]$", "^  \\? ", " ←(?= *$)", "^   ↑/↓: .*", "^Press ctrl-s .*"],
  option: "^   (?:(?<mark>[›❯])| ) (?<number>\\d+)\\. ",
};
const hidesRows = { line: "^Press ctrl-s|^ +\\.{3} \\w+ \\d+ lines? hidden" };

export const input: InputFacts = {
  dialogs: [
    {
      ...dialog,
      // Beside a scroll bar, blank rows count too.
      when: { region: { last: 4 }, line: "^   ↑/↓: Navigate \\| Enter: Select \\| Esc: Cancel" },
      described: true,
      keys: {
        // The last option is a text field, which would take a digit as text.
        when: { regex: "\\n   ❯ \\d\\. .*\\n(?: {8}.*\\n){0,20} {5}\\d\\. " },
        pick: "number",
        typed: "^Type something",
        deny: ["esc"],
      },
    },
    {
      ...dialog,
      when: { region: { last: 4 }, line: "^   . \\d\\. No, suggest changes \\(esc\\)" },
      summary: "^  \\? (\\S+) ([^←\\n]*)",
      truncated: hidesRows,
      keys: { pick: "number", deny: ["esc"] },
    },
    // Any other dialog is shown, and not answered.
    { ...dialog, truncated: hidesRows },
    // A long command pushes its tool's row off the screen.
    {
      ...dialog,
      region: { above: "^  \\S+ Waiting for user confirmation" },
      truncated: true,
      keys: { deny: ["esc"] },
    },
  ],
  promptBoxes: [
    {
      // In shell mode the box starts with `!`, and a menu takes the place of the footer.
      when: {
        region: "below_rule",
        line: "^  ➜ ",
        all: [{ region: "prompt_box", regex: "^[>*] " }],
      },
      region: { above: "^─+\\n  ➜ ", below: "^─+$" },
      // Its hint is neither dim nor grey, so it cannot be a `placeholder`.
      omit: ["^[>*] {3}Type your message or @path/to/file$", "^[>*]"],
    },
  ],
  commandPrefixes: ["!"],
  // An Enter that comes with a long paste would send only "[Pasted Content 6807 chars]".
  needsEnterApart: true,
};
