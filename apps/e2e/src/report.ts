import { readFile, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { driverFor } from "./drivers/index.js";
import type { StepResult } from "./job.js";
import { describeTask, type TestTask } from "./plan.js";
import type { RunResult } from "./runner.js";
import { hardCases } from "./scenario/hard-cases.js";

const DOCUMENT = fileURLToPath(new URL("../../../docs/compatibility.md", import.meta.url));
const GENERATED = /(?<=<!-- results -->\n)[\s\S]*(?=<!-- \/results -->)/;

/** The columns of the table, and the runs that each sums up. */
const SUITES: Record<string, (task: TestTask) => boolean> = {
  Integration: (task) => task.kind === "scenario" && task.integration,
  Screen: (task) => task.kind === "scenario" && !task.integration,
  Inbox: (task) => task.kind === "inbox",
  Outside: (task) => task.kind === "outside",
};

/** One run, for the terminal. */
export function describeResult({ task, outcome, steps, detail }: RunResult, ms: number): string {
  const title = task.kind === "case" && hardCases.find(({ id }) => id === task.id)?.title;
  const head = `${outcome.padEnd(7)} ${describeTask(task)}${title ? `: ${title}` : ""}`;
  if (outcome === "skipped") return `${head}: ${detail}`;
  const failure = steps.find((step) => step.outcome === "failed");
  if (failure)
    return `${head}\n        ${failure.name}: ${failure.error}\n        evidence: ${detail}`;
  return `${head}, ${Math.round(ms / 1000)} s`;
}

/** A Markdown table with a row for each agent, then the hard cases and every run that failed. */
export function renderResults(
  results: readonly RunResult[],
  versionOf: (agent: string) => string | undefined,
): string {
  const cases = results.filter(({ task }) => task.kind === "case");
  const others = results.filter((result) => !cases.includes(result));
  const rows = [...new Set(others.map(({ task }) => task.agents[0] ?? ""))].map((id) => {
    const runs = others.filter(({ task }) => task.agents[0] === id);
    return [
      `${driverFor(id).displayName} ${versionOf(id) ?? ""}`,
      ...Object.values(SUITES).map((has) => tally(runs.filter(({ task }) => has(task)))),
      untriedSteps(runs),
    ];
  });
  const head = ["Agent", ...Object.keys(SUITES), "Steps left out"];
  const table = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  const failures = results.flatMap(({ task, steps }) =>
    steps
      .filter(({ outcome }) => outcome === "failed")
      .map(({ name }) => `- **Failed:** ${describeTask(task)}, at "${name}".`),
  );
  const parts = [
    rows.length > 0 ? table : [],
    cases.length > 0 ? [`Hard cases: ${tally(cases)}.`] : [],
    failures,
  ];
  return parts.flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n\n` : [])).join("");
}

/** Such as `2/2`. A run that was skipped has not passed. */
function tally(runs: readonly RunResult[]): string {
  if (runs.length === 0) return "n/a";
  const passed = runs.filter(({ outcome }) => outcome === "passed").length;
  return passed === runs.length ? `${passed}/${passed}` : `**${passed}/${runs.length}**`;
}

/** The steps that apply to none of an agent's runs. */
function untriedSteps(runs: readonly RunResult[]): string {
  const steps = runs.flatMap((run) => run.steps);
  const having = (...outcomes: StepResult["outcome"][]): string[] => [
    ...new Set(steps.filter(({ outcome }) => outcomes.includes(outcome)).map(({ name }) => name)),
  ];
  if (having("needs-login").length > 0) {
    return `All but ${having("passed").join(" and ")} need a login`;
  }
  const tried = having("passed", "failed", "not-run");
  // This one stands in for the others where no state can be seen.
  return having("not-applicable")
    .filter((name) => !tried.includes(name) && name !== "unknown")
    .join(", ");
}

/** Replaces the generated part of `docs/compatibility.md`. */
export async function writeCompatibility(results: string, minutes: string): Promise<void> {
  const date = new Date().toISOString().slice(0, 10);
  const machine = `${process.platform} ${process.arch}, ${availableParallelism()} cores`;
  const text = `Run on ${date} (${machine}), in ${minutes} minutes.\n\n${results}`;
  await writeFile(
    DOCUMENT,
    (await readFile(DOCUMENT, "utf8")).replace(GENERATED, () => text),
  );
}
