import { describe, expect, it } from "vitest";
import { classifyScreen, usesProgress } from "../src/host.js";
import type { ScreenMatcher, ScreenRule } from "../src/index.js";

const text = `
> first prompt
An answer

──────────
❯ typed
  text
──────────
footer one
footer two

`;

const match = (matcher: ScreenMatcher, screen = { text, title: " ✳ Title ", progress: "4;3;0" }) =>
  classifyScreen([{ id: "test", state: "working", ...matcher }], screen).matchedRule?.evidence;

describe("regions", () => {
  it.each([
    ["title", "✳ Title"],
    ["progress", "4;3;0"],
    ["below_rule", "footer one\nfooter two"],
    ["below_prompt", "text\n────\nfooter one\nfooter two"],
    ["prompt_box", "❯ typed\ntext"],
    [{ last: 1 }, "footer two"],
    [{ first: 2 }, "> first prompt\nAn answer"],
    [{ from: "^footer" }, "footer two"],
    [{ above: "^─+\\n❯", last: 1 }, "An answer"],
    [{ below: "typed\\n.*text", first: 2 }, "────\nfooter one"],
  ] as const)("cuts %j", (region, rows) => {
    expect(match({ region, regex: "^[^]*" })).toBe(rows);
  });

  it("takes a rule that the terminal has wrapped for one rule", () => {
    const rule = `${"─".repeat(50)}\n${"─".repeat(50)}\n──`;
    const screen = { text: `${rule}\n❯ typed\n${rule}\nfooter` };
    expect(match({ region: "prompt_box", regex: "^[^]*" }, screen)).toBe("❯ typed");
  });

  it("matches nothing in a region that the screen lacks", () => {
    expect(match({ region: { below: "absent" }, regex: "^" })).toBeUndefined();
    expect(match({ region: "title", regex: "^" }, { text })).toBeUndefined();
    expect(match({ not: [{ region: { below: "absent" }, regex: "^" }] })).toBe("");
  });

  it("passes a region on to nested matchers", () => {
    expect(match({ region: "prompt_box", any: [{ line: "footer" }] })).toBeUndefined();
    expect(match({ region: "prompt_box", any: [{ region: "screen", line: "two" }] })).toBe(
      "footer two",
    );
  });
});

describe("matchers", () => {
  it("finds a phrase that wraps inside a box, even within a word", () => {
    const wrapped = { text: "│ Esc to   │\n│ can      │\n│ cel      │" };
    expect(match({ contains: "esc to cancel" }, wrapped)).toBe("esc to cancel");
  });

  it("anchors regex to the region and line to each row", () => {
    expect(match({ regex: "^an answer$" })).toBeUndefined();
    expect(match({ line: "^an answer$" })).toBe("An answer");
  });

  it("reads a no-break space as a space", () => {
    expect(match({ line: "^❯ hi$" }, { text: "❯\u00A0hi\r\n" })).toBe("❯ hi");
  });

  it("needs every field and list item, one of any, and none of not", () => {
    expect(match({ contains: ["footer", "absent"] })).toBeUndefined();
    expect(match({ contains: "footer", all: [{ line: "absent" }] })).toBeUndefined();
    expect(match({ any: [{ line: "absent" }, { line: "one" }] })).toBe("footer one");
    expect(match({ line: "one", not: [{ line: "absent" }, { line: "two" }] })).toBeUndefined();
  });
});

describe("verdicts", () => {
  const rules: ScreenRule[] = [
    { id: "low", state: "idle", contains: "footer" },
    { id: "miss", state: "blocked", priority: 9, region: { last: 2 }, contains: "absent" },
    { id: "early", state: "working", priority: 5, visible: true, line: "one" },
    { id: "late", state: "blocked", priority: 5, contains: "footer" },
  ];

  it("takes the highest priority, and the earlier rule on a tie", () => {
    const early = { id: "early", priority: 5, region: "screen", state: "working" };
    expect(classifyScreen(rules, { text })).toEqual({
      state: "working",
      visible: true,
      hold: false,
      settleMs: 0,
      matchedRule: { ...early, evidence: "footer one" },
      evaluatedRules: [
        { id: "miss", priority: 9, region: "last 2", state: "blocked", matched: false },
        { ...early, matched: true },
      ],
    });
  });

  it("falls back to idle, or to unknown with no rules", () => {
    expect(classifyScreen(rules, { text: "" })).toMatchObject({
      state: "idle",
      visible: false,
      fallbackReason: "default_known_agent_idle_fallback",
    });
    expect(classifyScreen([], { text })).toMatchObject({
      state: "unknown",
      fallbackReason: "no_screen_rules",
    });
  });

  it("passes on hold and settle", () => {
    const rule: ScreenRule = { id: "viewer", state: "idle", hold: true, settle: 2, line: "one" };
    expect(classifyScreen([rule], { text })).toMatchObject({ hold: true, settleMs: 2000 });
  });

  it("tells whether any matcher reads progress", () => {
    expect(usesProgress(rules)).toBe(false);
    expect(usesProgress([{ any: [{ not: [{ region: "progress", regex: "^4;3" }] }] }])).toBe(true);
  });
});
