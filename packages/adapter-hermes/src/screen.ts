import type { ScreenRule } from "@nagi/core";

export const screen: readonly ScreenRule[] = [
  { id: "asking", state: "blocked", visible: true, region: "prompt_box", regex: "^[⚠?✎🔐🔑]" },
  { id: "busy", state: "working", visible: true, region: "prompt_box", regex: "^[⚕☤]" },
];
