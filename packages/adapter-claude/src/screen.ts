import type { ScreenRule } from "@nagi/core";

/** The prompt between its two rules. Typed and quoted text is indented, so it cannot fake this. */
const PROMPT_BOX = "^─.*\\n[❯!>#].*\\n(?: .*\\n)*─";
const promptBox = { region: { from: PROMPT_BOX }, regex: "^─" };

export const screen: readonly ScreenRule[] = [
  {
    id: "dialog",
    state: "blocked",
    visible: true,
    region: { last: 3 },
    any: [{ contains: "esc to cancel" }, { contains: "esc to decline" }],
    not: [promptBox],
  },
  {
    id: "spinner",
    state: "working",
    visible: true,
    region: { above: PROMPT_BOX, from: "^\\S" },
    regex: "^[·✢✳✶✻✽*] (?:.*…|Waiting for \\d)",
  },
  {
    id: "interrupt-hint",
    state: "working",
    visible: true,
    region: { below: PROMPT_BOX },
    contains: "esc to interrupt",
  },
  { id: "title-spinner", state: "working", region: "title", regex: "^[◐◑◒◓⠁-⣿] " },
  { id: "prompt", state: "idle", ...promptBox },
];
