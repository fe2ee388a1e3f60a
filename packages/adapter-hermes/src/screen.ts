import type { ScreenRule } from "@nagi/core";

// From Hermes's source and other integrators' descriptions; these never met its real screen.
// Its texts can be translated and its skins change the `❯`, so the rules read only the icons.

const ASKING = "[⚠✎🔐🔑]|\\?(?: |$)";
const BUSY = "[⚕☤⠁-⣿]";

/** The input row is the one below a rule. A profile's name may come before the `❯`. */
const inputRow = { below: `^─.*(?=\\n(?:${ASKING}|${BUSY}|(?:\\S+ )?❯))`, first: 1 };

export const screen: readonly ScreenRule[] = [
  {
    id: "asking-icon",
    state: "blocked",
    visible: true,
    // The other icons ask for an answer in words, or for a password.
    modal: { regex: "^[⚠?]" },
    region: inputRow,
    regex: `^(?:${ASKING})`,
  },
  { id: "busy-icon", state: "working", visible: true, region: inputRow, regex: `^${BUSY}` },
  { id: "prompt", state: "idle", region: inputRow, regex: "❯" },
  // The `--tui` interface has no such row, but puts the state in the title.
  { id: "title-asking", state: "blocked", region: "title", regex: "^⚠" },
  { id: "title-busy", state: "working", region: "title", regex: "^⏳" },
];
