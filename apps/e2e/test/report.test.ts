import { expect, it } from "vitest";
import { renderResults } from "../src/report.js";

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

const render = (...results) => renderResults(results, () => "1");

it("counts each agent's runs, and names the step at which one failed", () => {
  const text = render(
    pass(scenario("pi"), { "set-up": "failed" }),
    pass(scenario("pi"), { prompt: "passed" }),
    pass(scenario("codex"), { prompt: "passed" }),
  );
  expect(text).toContain("| Pi 1 | **1/2** | n/a | n/a | n/a |  |\n| Codex 1 | 1/1 |");
  expect(text).toContain('- **Failed:** pi (tmux), at "set-up".');
});

it("names the steps that no run tried, and counts no skipped run as passed", () => {
  const text = render(
    pass(scenario("pi"), { adoption: "passed", subagent: "not-applicable" }),
    pass(scenario("pi"), { adoption: "not-applicable", subagent: "not-applicable" }),
    pass(scenario("droid"), { install: "passed", approve: "needs-login" }),
    { task: scenario("codex"), steps: [], outcome: "skipped" },
  );
  expect(text).toContain("| Pi 1 | 2/2 | n/a | n/a | n/a | subagent |");
  expect(text).toContain("| All but install need a login |");
  expect(text).toContain("| Codex 1 | **0/1** |");
});

it("does not show a hard case as passed when its server did not stop", () => {
  const task = { kind: "case", id: "two-panes", agents: [], engine: "tmux" };
  expect(render(pass(task, { "two-panes": "passed", stop: "failed" }))).toBe(
    'Hard cases: **0/1**.\n\n- **Failed:** two-panes (tmux), at "stop".\n\n',
  );
});
