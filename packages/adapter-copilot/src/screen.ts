import type { ScreenRule } from "@nagi/core";

const INPUT = "^─.*\\n[❯!].*\\n(?: .*\\n)*─";
const input = { region: { from: INPUT }, regex: "^─" };

export const screen: readonly ScreenRule[] = [
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    region: { last: 4 },
    any: [{ contains: "esc to cancel" }, { contains: "esc cancel" }],
    not: [input],
  },
  {
    id: "status-row",
    state: "working",
    visible: true,
    region: { below: INPUT },
    line: "^ [○◎◉●] ",
  },
  { id: "input", state: "idle", ...input },
];
