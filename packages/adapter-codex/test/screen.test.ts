import { describeScreens, readScreens } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import codex from "../src/index.js";
import { screen } from "../src/screen.js";

const rule = "─".repeat(80);

describeScreens(screen, new URL("fixtures/screens", import.meta.url), {
  "an answer": `
• It reads:
  {}
${rule}
› Ask Codex
${rule}
  model · ~/project`,
  "an answer above a bare composer": `
• It reads:
  {}
› Ask Codex
  model default`,
  "typed text": `
• Done.
${rule}
› why
  {}
${rule}
  model default`,
  "text in a bare composer": `
• Done.
› why
  {}
  model · ~/project`,
});

it("begins no turn when only the title spins for an MCP server that is starting", () => {
  const [starting] = readScreens(new URL("fixtures/starting", import.meta.url));
  expect(codex.classifyScreen(starting)).toMatchObject({ state: "idle", hold: true });
});
