import type { ScreenMatcher, ScreenRule } from "@nagi/core";

// The title says it in any language, but users can turn it off.
const busyTitle: ScreenMatcher = { region: "title", regex: "^◐" };
const busyFooter: ScreenMatcher = { region: "below_rule", contains: "Enter to steer" };
const aboveInput = { above: "^─+\\n>", last: 2 };

export const screen: readonly ScreenRule[] = [
  // Every dialog of a tool takes the place of the input box, and has this below it.
  {
    id: "confirmation",
    state: "blocked",
    visible: true,
    any: [
      { region: { last: 1 }, line: "^\\s*\\S+ Waiting for user confirmation" },
      { region: "title", regex: "^✳" },
    ],
  },
  // The turn that takes a subagent's answer continues the one before, so it counts at once.
  {
    id: "after-subagent",
    state: "working",
    any: [busyFooter, busyTitle],
    region: { ...aboveInput, last: 3 },
    line: "^\\s*\\S+ Background agent ",
  },
  // A command such as /clear looks like a turn for a moment, and must not end as `done`.
  {
    id: "first-second",
    state: "working",
    hold: true,
    any: [busyFooter, busyTitle],
    region: aboveInput,
    line: "\\(0(\\.\\d)?s ·",
  },
  {
    id: "turn",
    state: "working",
    visible: true,
    any: [busyFooter, { all: [busyTitle, { region: aboveInput, line: "\\(\\d{1,2}[.hms]" }] }],
  },
  // /clear then wipes the screen before it resets the title.
  { id: "redraw", state: "working", hold: true, ...busyTitle },
  // Subagents outlast the turn that starts them, and another turn takes their answer.
  { id: "subagent", state: "working", region: "below_rule", line: "^\\s*○.* ▶ \\d" },
];
