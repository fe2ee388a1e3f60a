import { readFile, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { driverFor } from "./drivers/index.js";
import { OUTER_STEPS, type StepResult } from "./job.js";
import { describeTask } from "./plan.js";
import type { RunResult } from "./runner.js";
import { hardCases } from "./scenario/hard-cases.js";

const DOCUMENT = fileURLToPath(new URL("../../../docs/compatibility.md", import.meta.url));
const GENERATED = /(?<=<!-- results -->\n)[\s\S]*(?=<!-- \/results -->)/;

/** From the worst outcome to the best. */
const MARKS: Record<StepResult["outcome"], string> = {
  failed: "**failed**",
  "not-run": "not run",
  "needs-login": "login",
  "not-applicable": "n/a",
  passed: "✓",
};

/** One run, for the terminal. */
export function describeResult({ task, outcome, steps, detail }: RunResult, ms: number): string {
  const head = `${outcome.padEnd(7)} ${describeTask(task)}`;
  if (outcome === "skipped") return `${head}: ${detail}`;
  const failure = steps.find((step) => step.outcome === "failed");
  if (failure)
    return `${head}\n        ${failure.name}: ${failure.error}\n        evidence: ${detail}`;
  return `${head}, ${Math.round(ms / 1000)} s`;
}

/** Markdown tables of all passes. A cell shows the worst outcome that any pass had. */
export function renderTables(
  results: readonly RunResult[],
  versionOf: (agent: string) => string | undefined,
): string {
  const runs = [...new Set(results.map(({ task }) => task))];
  const passesOf = (task: RunResult["task"] | undefined): RunResult[] =>
    results.filter((result) => result.task === task);
  const cell = (task: RunResult["task"], name: string): string => {
    const passes = passesOf(task);
    if (passes.some(({ outcome }) => outcome === "skipped")) return "skipped";
    const outcomes = passes.map(
      ({ steps }) => steps.find((step) => step.name === name)?.outcome ?? "not-run",
    );
    return (
      Object.entries(MARKS).find(([outcome]) => outcomes.includes(outcome as never))?.[1] ?? ""
    );
  };
  /** A failed outer step has no column, so it is noted beside what the cell would say. */
  const noted = (text: string, task: RunResult["task"] | undefined): string => {
    const steps = passesOf(task).flatMap((pass) => pass.steps.map(({ name }) => name));
    const failed = OUTER_STEPS.filter((name) => steps.includes(name));
    return [text, ...failed.map((name) => `**${name} failed**`)].join(", ");
  };
  const passCount = (task: RunResult["task"] | undefined): string => String(passesOf(task).length);
  const agentOf = (id: string): string => `${driverFor(id).displayName} ${versionOf(id) ?? ""}`;

  /** @param variantOf What tells a run from the others of its agent, if it belongs in this table. */
  const stepTable = (
    heading: string,
    variantName: string,
    variantOf: (task: RunResult["task"]) => string | false,
  ): string => {
    const tasks = runs.filter(variantOf);
    const names = stepNames(tasks.flatMap(passesOf));
    return table(
      heading,
      ["Agent", variantName, "Runs", ...names],
      tasks.map((task) => [
        agentOf(task.agents[0] ?? ""),
        variantOf(task) || "",
        noted(passCount(task), task),
        ...names.map((name) => cell(task, name)),
      ]),
    );
  };

  const cases = runs.filter((task) => task.kind === "case");
  const caseTable = table(
    "Hard cases",
    ["Case", "Runs", ...new Set(cases.map(({ engine }) => engine))],
    hardCases.flatMap(({ id, title }) => {
      const tasks = cases.filter((task) => task.id === id);
      const cells = tasks.map((task) => noted(cell(task, id), task));
      return cells.length > 0 ? [[title, passCount(tasks[0]), ...cells]] : [];
    }),
  );
  return [
    stepTable(
      "With the integration",
      "Engine",
      (task) => task.kind === "scenario" && task.integration && task.engine,
    ),
    stepTable(
      "With no integration",
      "Engine, columns",
      (task) => task.kind === "scenario" && !task.integration && `${task.engine}, ${task.columns}`,
    ),
    stepTable("Asking and answering", "Engine", (task) => task.kind === "inbox" && task.engine),
    stepTable("Outside Nagi's panes", "Place", (task) => task.kind === "outside" && task.place),
    caseTable,
  ].join("");
}

/** The steps that apply to any of these passes, in the scenario's order. */
function stepNames(passes: readonly RunResult[]): string[] {
  const steps = passes
    .flatMap((pass) => pass.steps)
    .filter(({ name }) => !OUTER_STEPS.includes(name));
  return [...new Set(steps.map(({ name }) => name))].filter((name) =>
    steps.some((step) => step.name === name && step.outcome !== "not-applicable"),
  );
}

function table(heading: string, head: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`);
  return `### ${heading}\n\n${lines.join("")}\n`;
}

/** Replaces the generated part of `docs/compatibility.md`. */
export async function writeCompatibility(tables: string, minutes: string): Promise<void> {
  const date = new Date().toISOString().slice(0, 10);
  const machine = `${process.platform} ${process.arch}, ${availableParallelism()} cores`;
  const text = `Run on ${date} (${machine}), in ${minutes} minutes.\n\n${tables}`;
  await writeFile(
    DOCUMENT,
    (await readFile(DOCUMENT, "utf8")).replace(GENERATED, () => text),
  );
}
