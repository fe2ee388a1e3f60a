import { describeModalScreens, describeScreens, readScreens } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import claude from "../src/index.js";
import { screen } from "../src/screen.js";

const rule = "─".repeat(80);

const folder = new URL("fixtures/screens", import.meta.url);

describeModalScreens(
  screen,
  folder,
  /^(?!.*(?:own-answer|add-dir|slash-menu))(?:blocked|.*(?:menu|view))|^hold-history/,
);

describeScreens(screen, folder, {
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

const saved = (wanted) => readScreens(folder).find(({ name }) => name === wanted);

it("ends /compact at once, though a subagent's notice follows it", () => {
  const verdict = claude.classifyScreen(saved("idle-after-compact-120"));
  expect(verdict).toMatchObject({ state: "idle", hold: false, settleMs: 0 });
});

it("begins no turn when the title spins for a menu", () => {
  const { text } = saved("idle-menu-effort-120");
  expect(claude.classifyScreen({ text, title: "◐ Claude Code" }).state).toBe("idle");
});

it.each([
  ["▔", "  Garden tools", { state: "idle" }],
  ["▔", "  Water the garden?", { state: "blocked", visible: false }],
  ["─", "  Garden tools", { state: "blocked", visible: false }],
  ["─", " Garden tools", { state: "blocked", visible: true }],
  ["▔", "   Garden tools", { state: "blocked", visible: true }],
])("tells a panel it has never seen by its frame: %s%s", (edge, heading, expected) => {
  const rows = ["✻ Baked for 2s", edge.repeat(80), heading, "  ❯ Rake", "  esc to cancel"];
  expect(claude.classifyScreen({ text: rows.join("\n") })).toMatchObject({
    ...expected,
    modal: true,
  });
});
