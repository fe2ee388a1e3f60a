import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { loadScreenDetector } from "../src/host.js";
import type { ScreenRule } from "../src/index.js";

const screen: ScreenRule[] = [{ id: "own", state: "working", contains: "busy" }];
const RULE = '[[rules]]\nid = "ask"\nstate = "blocked"\n';
const GOOD = `${RULE}contains = "busy"\n`;

let configDir: string;
let file: string;
let warnings: string[];

beforeEach(async () => {
  configDir = await mkdtemp(join(tmpdir(), "nagi-screen-"));
  file = join(configDir, "agent-detection", "demo.toml");
  warnings = [];
  await mkdir(join(configDir, "agent-detection"));
});
afterEach(() => rm(configDir, { recursive: true }));

async function load(content?: string | Buffer) {
  if (content !== undefined) await writeFile(file, content);
  return loadScreenDetector({ id: "demo", screen }, configDir, (text) => warnings.push(text));
}

describe("a user's screen rules", () => {
  it("leave the adapter's in force when there is no file", async () => {
    const own = { id: "own", priority: 0, region: "screen", state: "working" };
    expect((await load()).explain({ text: "busy" })).toEqual({
      agent: "demo",
      state: "working",
      visible: false,
      hold: false,
      matched_rule: { ...own, evidence: "busy" },
      evaluated_rules: [{ ...own, matched: true }],
      manifest_source: "built-in",
    });
    expect(warnings).toEqual([]);
  });

  it.each([
    ["plain", GOOD],
    ["with a BOM and CRLF", `\uFEFF${GOOD.replaceAll("\n", "\r\n")}`],
  ])("replace the adapter's: %s", async (_, content) => {
    const explanation = (await load(content)).explain({ text: "busy" });
    expect(explanation).toMatchObject({ state: "blocked", manifest_source: file });
    expect(explanation.evaluated_rules).toHaveLength(1);
    expect(warnings).toEqual([]);
  });

  it("match accents however they were composed", async () => {
    const detector = await load(`${RULE}contains = "arre\u0302ter"\nline = "arre\u0302t"`);
    expect(detector.classify({ text: "Arrêter" }).state).toBe("blocked");
  });

  it.each([
    [`${RULE}contains = `, " is not valid TOML (line 4)"],
    [`${RULE}contains = “x”`, "(line 4): invalid value; the line has curly quotes"],
    ["", ", key rules: missing"],
    [`version = 1\n${GOOD}`, ", key version: unknown key"],
    ['[rules]\nid = "ask"', ", key rules: expected Array"],
    [`${GOOD}contians = "x"`, ', rule 1 ("ask"), key contians: unknown key'],
    [`${RULE}any = [{ line = "a" }, { line = "(" }]`, "key any[2].line: Invalid regular expr"],
    [`${GOOD}region = "botom"`, 'key region: expected ("screen" | "title"'],
    [`${GOOD}region = { last = 0 }`, "key region.last: expected a whole number from 1"],
    [`${GOOD}region = []`, "key region: expected"],
    [GOOD.replace("blocked", "done"), 'key state: expected ("idle" | "working"'],
    [RULE, ', rule 1 ("ask"): has nothing to match'],
    [`${RULE}contains = " "`, "key contains: the phrase has only spaces"],
    [`${RULE}line = "\\bword"`, "key line: holds a control character"],
    [GOOD + GOOD, ', rule 2 ("ask"): an earlier rule has this id'],
    [`${RULE}line = "${"a".repeat(1001)}"`, "key line: over 1000 characters"],
    [`${GOOD}#${"a".repeat(65_536)}`, " is larger than 64 KiB"],
    [`${RULE}${"not = [{ ".repeat(99)}line = "a"${" }]".repeat(99)}`, "nested"],
    [
      RULE + Array.from({ length: 99 }, (_, n) => `[[rules${".not".repeat(n + 1)}]]\n`).join(""),
      "nested",
    ],
    [Buffer.from(`\uFEFF${GOOD}`, "utf16le"), " is UTF-16"],
    [`${GOOD}"\\u001b[2J" = 1`, "key  [2J: unknown key"],
  ])("are skipped with the place and the cause: case %#", async (content, cause) => {
    const explanation = (await load(content)).explain({ text: "busy" });
    expect(warnings).toEqual([expect.stringContaining(cause)]);
    expect(warnings[0]).toContain(file);
    expect(explanation).toMatchObject({
      state: "working",
      manifest_source: "built-in",
      warning: warnings[0],
    });
  });

  it("are skipped when a directory has the file's name", async () => {
    await mkdir(file);
    expect((await load()).warning).toContain("is a folder, not a file");
  });

  it("give way, with one warning, when a pattern would never finish", async () => {
    const detector = await load(`${RULE}line = "^(a+)+$"`);
    const stuck = { text: `${"a".repeat(80)} busy` };
    expect(detector.source).toBe(file);
    expect(detector.classify(stuck).state).toBe("working");
    expect(detector.classify(stuck).state).toBe("working");
    expect(detector.source).toBe("built-in");
    expect(warnings).toEqual([expect.stringContaining("a pattern needs over")]);
  });

  it("give way when a pattern finishes, but is costly on most screens", async () => {
    const detector = await load(`${RULE}line = "busy"`);
    const cost = vi.spyOn(process, "cpuUsage").mockReturnValue({ user: 10_000, system: 0 });
    onTestFinished(() => cost.mockRestore());
    for (let screens = 1; screens < 20; screens++) detector.classify({ text: "busy" });
    expect(detector.source).toBe(file);
    detector.classify({ text: "busy" });
    expect([detector.source, warnings]).toEqual(["built-in", [expect.stringContaining("5 ms")]]);
  });

  it("work as the manual's example says", async () => {
    const manual = await readFile(
      new URL("../../../docs/screen-rules.md", import.meta.url),
      "utf8",
    );
    const detector = await load(/```toml\n([^`]+)```/.exec(manual)?.[1]);
    const box = "─────\n❯\n─────";
    const verdict = (text: string) => detector.classify({ text });

    expect(warnings).toEqual([]);
    expect(verdict(" ❯ 1. Yes\n esc to\n cancel").state).toBe("blocked");
    expect(verdict(`  esc to cancel\n${box}`).state).toBe("idle");
    expect(verdict(`✻ Thinking…\n  a tip\n${box}`).state).toBe("working");
    expect(verdict("─────\n Showing detailed transcript").hold).toBe(true);
  });
});

it("names an added adapter's package as the source of its rules", async () => {
  const adapter = { id: "acme", screen: [], addedFrom: "nagi-adapter-acme" };
  const detector = await loadScreenDetector(adapter, "/nonexistent");
  expect(detector.explain({ text: "" }).manifest_source).toBe("nagi-adapter-acme");
});
