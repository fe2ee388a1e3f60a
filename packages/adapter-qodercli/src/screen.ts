import type { ScreenRule } from "@nagi/core";

export const screen: readonly ScreenRule[] = [
  { id: "dialog", state: "blocked", visible: true, region: { last: 2 }, contains: "enter select" },
  { id: "title-blocked", state: "blocked", region: "title", regex: "^▲ .*\\| Action Required$" },
  { id: "title-working", state: "working", region: "title", regex: "^✦ .*\\| Working$" },
];
