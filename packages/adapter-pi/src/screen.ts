import type { ScreenRule } from "@nagi/core";

const RULE = "^──";

export const screen: readonly ScreenRule[] = [
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    region: { above: RULE, below: RULE, last: 2 },
    contains: ["enter", "cancel"],
  },
  {
    id: "spinner-in-rule",
    state: "working",
    visible: true,
    region: { above: RULE, from: RULE },
    regex: "^── [⠁-⣿] ",
  },
];
