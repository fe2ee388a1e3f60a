import type { ScreenRule } from "@nagi/core";

const footer = { below: "^ *[┃╹]" };

export const screen: readonly ScreenRule[] = [
  { id: "progress-bar", state: "working", visible: true, region: footer, line: "^ *[■⬝]{8}" },
  { id: "input-box", state: "idle", region: { from: "^ *[┃╹]" }, regex: "^ *╹" },
  {
    id: "panel",
    state: "blocked",
    visible: true,
    region: { last: 6 },
    any: [{ contains: "allow once" }, { contains: "enter confirm" }, { contains: "esc dismiss" }],
  },
];
