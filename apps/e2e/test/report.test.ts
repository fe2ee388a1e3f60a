import { expect, it } from "vitest";
import { renderTables } from "../src/report.js";
import { hardCases } from "../src/scenario/hard-cases.js";

const scenario = (agent) => ({
  kind: "scenario",
  agents: [agent],
  engine: "tmux",
  integration: true,
  columns: 120,
});

/** One pass of a task, from the outcome of each step by name. */
function pass(task, outcomes) {
  const steps = Object.entries(outcomes).map(([name, outcome]) => ({ name, outcome }));
  return { task, steps, outcome: Object.values(outcomes).includes("failed") ? "failed" : "passed" };
}

const rows = (...results) =>
  renderTables(results, () => "1")
    .split("\n")
    .filter((line) => /^\| [^-]/.test(line));

it("notes a failed set-up in its own row, and gives it no column", () => {
  expect(
    rows(
      pass(scenario("pi"), { "set-up": "failed" }),
      pass(scenario("codex"), { prompt: "passed" }),
    ),
  ).toEqual([
    "| Agent | Engine | Runs | prompt |",
    "| Pi 1 | tmux | 1, **set-up failed** | not run |",
    "| Codex 1 | tmux | 1 | ✓ |",
  ]);
});

it("leaves out a step that applies to no run, also beside a skipped one", () => {
  const [head] = rows(pass(scenario("pi"), { prompt: "passed", question: "not-applicable" }), {
    task: scenario("codex"),
    steps: [],
    outcome: "skipped",
  });
  expect(head).toBe("| Agent | Engine | Runs | prompt |");
});

it("does not show a hard case as passed when its server did not stop", () => {
  const [{ id, title }] = hardCases;
  const task = { kind: "case", id, agents: [], engine: "tmux" };
  expect(rows(pass(task, { [id]: "passed", stop: "failed" }))).toContain(
    `| ${title} | 1 | ✓, **stop failed** |`,
  );
});
