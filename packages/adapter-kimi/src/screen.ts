import type { ScreenRule } from "@nagi/core";

const INPUT_BOX = "^ ?╭─.*\\n ?│ [>!]";

export const screen: readonly ScreenRule[] = [
  {
    id: "panel",
    state: "blocked",
    visible: true,
    region: { from: "^ ?[─╰]─" },
    regex: "^ ?─",
  },
  {
    id: "spinner",
    state: "working",
    visible: true,
    region: { above: INPUT_BOX, from: "^ {0,2}\\S" },
    regex: "^ {1,2}[🌑-🌘⠁-⣿]",
  },
  { id: "input-box", state: "idle", region: { from: INPUT_BOX }, regex: "╭" },
];
