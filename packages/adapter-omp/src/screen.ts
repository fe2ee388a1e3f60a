import type { ScreenRule } from "@nagi/core";

export const screen: readonly ScreenRule[] = [
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    region: { last: 4 },
    regex: "─╯$",
    contains: "esc cancel",
  },
  {
    id: "status-spinner",
    state: "working",
    visible: true,
    region: { above: "^╰─", last: 1 },
    regex: "^ [⠁-⣿] ",
  },
];
