import type { ScreenRule } from "@nagi/core";

export const screen: readonly ScreenRule[] = [
  {
    id: "login",
    state: "blocked",
    visible: true,
    region: { last: 4 },
    contains: "please login with your factory account",
  },
  {
    id: "busy",
    state: "working",
    visible: true,
    region: { last: 8 },
    contains: "(press esc to stop)",
  },
];
