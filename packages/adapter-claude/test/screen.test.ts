import { describeScreens, readScreens } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import claude from "../src/index.js";
import { screen } from "../src/screen.js";

const rule = "─".repeat(80);

describeScreens(screen, new URL("fixtures/screens", import.meta.url), {
  "an answer": `
● It reads:
  {}
✻ Baked for 2s
${rule}
❯
${rule}
  ? for shortcuts`,
  "an answer with no closing line": `
● It reads:
  {}
${rule}
❯
${rule}
  my status`,
  "typed text": `
✻ Baked for 2s
${rule}
❯ why
  {}
${rule}
  ⏸ manual mode on`,
});

it.each(readScreens(new URL("fixtures/clearing", import.meta.url)))(
  "begins no turn at /clear, though the title spins: $name",
  ({ text }) => {
    const verdict = claude.classifyScreen({ text, title: "◐ Claude Code" });
    expect(verdict).toMatchObject({ state: "idle", hold: true });
  },
);
