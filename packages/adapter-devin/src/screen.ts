import type { ScreenRule } from "@nagi/core";

export const screen: readonly ScreenRule[] = [
  {
    id: "permission",
    state: "blocked",
    visible: true,
    region: { last: 8 },
    contains: ["approve once", "esc cancel"],
  },
  {
    id: "busy",
    state: "working",
    visible: true,
    region: { last: 8 },
    contains: "guide devin while it works",
  },
];
