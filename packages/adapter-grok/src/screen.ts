import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// Seen in 1.0.41. The input is a rounded box with a row of key hints below it, or under --minimal
// a bare `❯`. The title is not used: its spinner goes on for seconds after a turn has ended.

/** Where boxes and panels start. The transcript's text stands further right. */
export const EDGE = "^ {0,2}";
/** The first row of a `┃` panel, which takes the input's place. */
export const PANEL_TOP = `^(?<!${EDGE}┃.*\\n) {0,2}┃`;
export const hints = { below: `${EDGE}[╰┃]` };

/** A menu draws over the box or blanks the hints, and the dashboard's box has another corner. */
const box: ScreenMatcher = {
  region: { from: `${EDGE}╭` },
  regex: "^ *╭[^│\\n]*╮\\n(?: *│.*│\\n)+ *╰[^└┘│\\n]*─╯\\n",
};
export const minimalInput: ScreenMatcher = {
  region: { from: "^❯" },
  regex: "\\n\\S.* · .*$",
  not: [{ line: `${EDGE}[╭┃]` }],
};

const panel: ScreenMatcher = {
  region: { from: PANEL_TOP },
  regex: "┃",
  not: [{ line: `${EDGE}[╭❯]` }],
};
const TURN_STATUS = "^ {0,4}[⠀-⣿◆] .*(?:\\[stop\\]|⇣[\\d.]+\\w?)$";

export const planApproval: ScreenMatcher = {
  region: { from: `${EDGE}╰`, first: 1 },
  contains: "plan approval ─╯",
};

/** Before a conversation opens: a question, and answers with a key each. */
export const startQuestion: ScreenMatcher = {
  region: { last: 12 },
  regex: "\\?\\n(?:.*\\n)*? +\\w.* {3}y\\n +\\w.* {3}n\\n",
  not: [{ region: "screen", line: `${EDGE}[╭❯]` }],
};

export const screen: readonly ScreenRule[] = [
  {
    // After Ctrl+C, it asks the user whether to stop the subagents too.
    id: "cancel-panel",
    state: "working",
    hold: true,
    modal: true,
    region: hints,
    contains: "Tab:next choice",
    all: [panel],
  },
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    all: [panel],
    // The user's own panels have no choices to tick, and open between turns.
    any: [
      { region: { from: PANEL_TOP }, line: "┃ +\\w (?:\\([●○]\\)|\\[.\\]) " },
      { region: { above: PANEL_TOP, last: 1 }, line: TURN_STATUS },
    ],
  },
  { id: "plan-approval", state: "blocked", visible: true, ...planApproval },
  { id: "start-question", state: "blocked", visible: true, ...startQuestion },
  {
    id: "own-menu",
    state: "idle",
    hold: true,
    modal: { line: "[│┃]" },
    not: [box, minimalInput],
  },
  {
    id: "status-row",
    state: "working",
    visible: true,
    any: [
      { region: { above: `${EDGE}╭`, last: 3 }, line: TURN_STATUS, all: [box] },
      { region: hints, contains: "Ctrl+c:cancel", all: [box] },
      { region: { above: "^❯", last: 1 }, line: TURN_STATUS, all: [minimalInput] },
    ],
  },
  {
    // Its answer starts another turn. A command in the background may run for good.
    id: "background-subagent",
    state: "working",
    region: { above: `${EDGE}(?:╭|❯)`, last: 2 },
    line: "^ {0,4}[○◎◉●] .*\\d subagent",
  },
  {
    // The list of commands or files covers the status row.
    id: "completions",
    state: "idle",
    hold: true,
    region: { above: `${EDGE}╭`, last: 1 },
    line: `${EDGE}──`,
  },
  { id: "input", state: "idle", any: [box, minimalInput] },
];
