import type { Driver } from "./driver.js";
import type { Task } from "./job.js";
import { hardCases } from "./scenario/hard-cases.js";
import type { Engine } from "./scenario/nagi.js";

export const SUITES = ["integration", "screen", "inbox", "outside", "cases"] as const;
export type Suite = (typeof SUITES)[number];

export type TestTask = Exclude<Task, { kind: "command" }>;

export interface Selection {
  drivers: readonly Driver[];
  engines: readonly [Engine] | readonly [Engine, Engine];
  suites: readonly Suite[];
  /** The ids of hard cases. Default: all. */
  cases?: readonly string[];
}

/** The runs of one pass. */
export function planPass({ drivers, engines, suites, cases }: Selection): TestTask[] {
  const [first, last = first] = engines;
  const tasks: TestTask[] = [];
  for (const driver of drivers) {
    const scenario = { kind: "scenario" as const, agents: [driver.id] as [string] };
    if (suites.includes("integration") && !driver.screenOnly) {
      for (const engine of engines)
        tasks.push({ ...scenario, engine, integration: true, columns: 120 });
    }
    if (
      suites.includes("screen") &&
      driver.screenRules !== false &&
      driver.controls !== "headless"
    ) {
      // Each engine gets one of the widths, so that both feed the rules.
      tasks.push({ ...scenario, engine: first, integration: false, columns: 60 });
      tasks.push({ ...scenario, engine: last, integration: false, columns: 180 });
    }
    if (driver.controls === "headless") continue;
    if (suites.includes("inbox")) {
      for (const engine of engines) tasks.push({ ...scenario, kind: "inbox", engine });
    }
    if (suites.includes("outside") && !driver.packAdapter) {
      // The engine only matters for the resume, so each place gets one.
      tasks.push({ ...scenario, kind: "outside", engine: first, place: "terminal" });
      tasks.push({ ...scenario, kind: "outside", engine: last, place: "tmux" });
    }
  }
  for (const hardCase of suites.includes("cases") ? hardCases : []) {
    if (cases && !cases.includes(hardCase.id)) continue;
    const agents = hardCase.drivers.map(({ id }) => id);
    if (!drivers.some(({ id }) => agents.includes(id))) continue;
    for (const engine of engines) tasks.push({ kind: "case", id: hardCase.id, agents, engine });
  }
  return tasks;
}

/** The runs of a pass that `--lean` repeats. */
export function leanPass(pass: TestTask[], { drivers, engines }: Selection): TestTask[] {
  const heavy = drivers.filter((driver) => driver.heavy).map(({ id }) => id);
  return pass.filter(
    (task) =>
      task.kind === "scenario" &&
      task.integration &&
      (task.engine === engines.at(-1) || !heavy.includes(task.agents[0])),
  );
}

/** A run in a few words, different for each run of a pass. */
export function describeTask(task: TestTask): string {
  if (task.kind === "case") return `${task.id} (${task.engine})`;
  if (task.kind === "inbox") return `${task.agents[0]} (${task.engine}, inbox)`;
  if (task.kind === "outside") return `${task.agents[0]} (outside, ${task.place})`;
  const variant = task.integration ? "" : `, no integration, ${task.columns} columns`;
  return `${task.agents[0]} (${task.engine}${variant})`;
}
