import type { ScreenRule } from "@nagi/core";

const COMPOSER = "^─.*\\n[›!].*\\n(?: .*\\n)*─";
const composer = { region: { from: COMPOSER }, regex: "^─" };

export const screen: readonly ScreenRule[] = [
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    region: { last: 3 },
    regex: ["\\benter\\b", "\\besc\\b"],
    not: [composer],
  },
  {
    id: "status-row",
    state: "working",
    visible: true,
    region: { above: COMPOSER, from: "^\\S" },
    regex: "^[•◦] .*\\(\\d[\\dhms ]{0,12} • esc",
  },
  {
    id: "interrupt-hint",
    state: "working",
    visible: true,
    region: { below: COMPOSER },
    contains: "esc to interrupt",
  },
  { id: "title-spinner", state: "working", region: "title", regex: "^[⠁-⣿] " },
  { id: "composer", state: "idle", ...composer },
];
