import type { ScreenRule } from "@nagi/core";

// A screen that matches no rule is idle. Rules look only at the last rows, because an answer
// further up may quote anything.
export const screen: readonly ScreenRule[] = [
  { id: "approval", state: "blocked", region: { last: 1 }, line: "^Allow .*\\[y/n\\]$" },
  { id: "spinner", state: "working", region: { last: 1 }, contains: "esc to cancel" },
];
