import { describeInput, readScreens } from "@nagi/adapter-testkit";
import { classifyScreen, readPromptBox, readQuestion } from "@nagi/core/host";
import { expect, it } from "vitest";
import grok from "../src/index.js";
import { input } from "../src/input.js";
import { screen as rules } from "../src/screen.js";

const folder = new URL("fixtures/screens", import.meta.url);

describeInput(grok, folder);

const approvals = readScreens(folder).filter(
  ({ state, text }) => state === "blocked" && text.includes("don't ask again"),
);

it("never presses Enter or a key that approves more than once, however that is worded", () => {
  const answerable = new Set();
  for (const screen of approvals) {
    const reworded = { text: screen.text.replace(/Yes, and don't ask.*/, "Yes to all") };
    for (const shown of [screen, reworded]) {
      const { options = [], denyKeys = [] } = readQuestion(rules, input.dialogs ?? [], shown) ?? {};
      const keys = [...options.flatMap((option) => option.keys ?? []), ...denyKeys];
      for (const key of ["enter", "1", "ctrl+o"]) expect(keys, screen.name).not.toContain(key);
      for (const { label, keys } of options) if (keys) answerable.add(label);
    }
  }
  expect([...answerable].sort()).toEqual([
    "No, reject (type to add feedback)",
    "Yes",
    "Yes, proceed",
    "Yes, send once",
  ]);
});

it("takes no prompt and no line of text at an approval", () => {
  expect(approvals).not.toEqual([]);
  for (const screen of approvals) {
    expect(readPromptBox(rules, input.promptBoxes ?? [], screen), screen.name).toBe("absent");
    expect(classifyScreen(rules, screen).modal, screen.name).toBe(true);
  }
});
