import type { Question } from "@nagi/protocol/client";
import { printable } from "../../output/printable.js";

export function viewQuestion({ text, options, truncated }: Question): string {
  const lines = [
    ...text.replaceAll("\t", "  ").split("\n"),
    ...(truncated ? ["[The screen shows only a part of this. Open the pane to approve it.]"] : []),
    ...options.map(({ key, label }) => `  ${key}  ${label}`),
  ];
  return lines.map(printable).join("\n");
}
