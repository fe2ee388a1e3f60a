import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isMet } from "../src/figure.js";
import { formatFigures, withFigures } from "../src/report.js";
import { repositoryFile } from "../src/repository.js";
import { interleave, percentile } from "../src/sampling.js";

const figure = (value, kind, limit) => ({
  name: "x",
  unit: "ms",
  value,
  baseline: { name: "base", value: 100 },
  goal: kind && { kind, limit },
});

test.each([
  [150, "at most", 1.5, true],
  [151, "at most", 1.5, false],
  [50, "at least", 0.5, true],
  [49, "at least", 0.5, false],
  [10, "faster", 10, true],
  [11, "faster", 10, false],
  [74, "under", 75, true],
  [75, "under", 75, false],
])("%d against 100, with the goal %s %d, is met: %s", (value, kind, limit, met) => {
  expect(isMet(figure(value, kind, limit))).toBe(met);
});

test("a missed goal is stated, and a figure with no goal is not counted", () => {
  const text = formatFigures([
    { ...figure(20, "faster", 10), engine: "embedded" },
    { ...figure(5, "faster", 10), engine: "tmux" },
    { ...figure(1), name: "y" },
  ]).replace(/ +/g, " ");
  expect(text).toContain("| x | **20 ms, 5x** | 5 ms, 20x | base | 10x faster |");
  expect(text).toContain("| y | 1 ms, 0.01x | | base | |");
  expect(text).toContain("Goals met: 1 of 2.");
});

test("writing figures replaces the old ones and nothing else", () => {
  const page = readFileSync(repositoryFile("docs/performance.md"), "utf8");
  const [before] = page.split("<!-- figures -->");
  const [, after] = page.split("<!-- /figures -->");
  expect(withFigures(page, "$& new\n")).toBe(
    `${before}<!-- figures -->\n\n$& new\n\n<!-- /figures -->${after}`,
  );
});

test("contenders take turns to go first, and the warm-up is left out", async () => {
  let calls = 0;
  const next = () => ++calls;
  const samples = await interleave({ rounds: 2, warmUp: 1 }, { a: next, b: next });
  expect(samples).toEqual({ a: [4, 5], b: [3, 6] });
});

test("a percentile is a sample, by numeric rank", () => {
  const samples = Array.from({ length: 100 }, (_, index) => 100 - index);
  expect([50, 95, 100].map((rank) => percentile(samples, rank))).toEqual([50, 95, 100]);
});
