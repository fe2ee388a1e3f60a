import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 1.0.102. The input is `❯` between two rules or, where Copilot can learn the terminal's
// colours, `┃` between `╻▄` and `╹▀`. The transcript and typed text never reach column 0.

/** Column 0 of the main view, which an open sidebar moves to the right. */
const START = "^(?:[^│\\n]{20,80}│)?";
const footer = { below: `${START}[─╹]` };

const inputAt = (start: string): ScreenMatcher => ({
  region: { above: `${start}[─╹]`, below: `${start}[─╻]` },
  regex: `${start}[❯!┃]`,
  not: [{ region: { below: `${start}[─╹]` }, line: `${start}╰─` }],
});
/** Column 0 is tried on its own, since typed text may quote a screen that has a sidebar. */
const input: ScreenMatcher = { any: [inputAt("^"), inputAt(START)] };

/** A menu or viewer that the user opened. Copilot waits for no answer. */
const ownMenu: ScreenMatcher = {
  any: [
    {
      region: { first: 1 },
      line: "^ {1,2}Current .*\\[(?:Sessions|Issues|Pull requests|Gists)\\]",
    },
    { region: { last: 5 }, line: "❯ +Search models" },
    { region: { from: `${START}╭`, first: 2 }, contains: "select a color mode" },
    { region: { last: 1 }, regex: "\\besc (?:to )?(?:close|exit)$" },
  ],
  not: [input],
};

export const screen: readonly ScreenRule[] = [
  {
    id: "status-row",
    state: "working",
    visible: true,
    region: footer,
    line: `${START} [○◎◉●] (?:(?:Working|Waiting for|Cancelling)\\b|.*\\besc (?:esc|again|to|cancel|interrupt)\\b)`,
    all: [input],
  },
  { id: "own-menu", state: "idle", hold: true, ...ownMenu },
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    any: [
      { region: { last: 5 }, any: [{ contains: "esc to cancel" }, { contains: "esc cancel" }] },
      // Any frame that ends the screen and holds a numbered choice or key hints, in any words.
      {
        region: { last: 1 },
        regex: `${START}[╰─]─`,
        any: [
          { region: { last: 14 }, line: "^[ │]+❯ \\d+\\. " },
          { region: { last: 3 }, line: "· (?:enter|esc) \\w" },
        ],
      },
    ],
    not: [input],
  },
  { id: "input", state: "idle", ...input },
];
