import { describeModalScreens, describeScreens, readScreens } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import codex from "../src/index.js";
import { screen } from "../src/screen.js";

const rule = "─".repeat(80);

const folder = new URL("fixtures/screens", import.meta.url);

describeModalScreens(
  screen,
  folder,
  /^(?!.*(?:notes|rename|slash-menu))(?:blocked|.*(?:menu|viewer))/,
);

describeScreens(screen, folder, {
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

it("is not idle while a start-up dialog may still open", () => {
  const starting = readScreens(folder).filter(({ name }) => name.startsWith("hold-starting"));
  expect(starting.map((each) => codex.classifyScreen(each).state)).toEqual(["unknown", "unknown"]);
});

it.each([
  ["Garden tools", "Hoe", "enter select · esc back", "idle"],
  ["Water the garden?", "Not now", "enter select · esc back", "blocked"],
  ["Garden tools", "Hoe", "enter continue · esc back", "blocked"],
  ["Garden tools", "Hoe", "enter to submit | esc to cancel", "blocked"],
])("tells a panel it has never seen by its shape: %s, %s, %s", (heading, option, hints, state) => {
  const text = `• Done.\n  ${heading}\n› 1. Rake\n  2. ${option}\n  ${hints}`;
  expect(codex.classifyScreen({ text })).toMatchObject({ state, modal: true });
});
