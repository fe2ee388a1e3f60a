import type { Executables } from "./sandbox.js";
import type { Engine } from "./scenario/nagi.js";
import type { OutsidePlace } from "./scenario/seats.js";

/** What one isolated worker does. */
export type Task =
  | { kind: "scenario"; agents: [string]; engine: Engine; integration: boolean; columns: number }
  | { kind: "inbox"; agents: [string]; engine: Engine }
  | { kind: "outside"; agents: [string]; engine: Engine; place: OutsidePlace }
  | { kind: "case"; agents: string[]; engine: Engine; id: string }
  | { kind: "command"; agents: string[]; command: string[] };

export interface Job {
  task: Task;
  /** An empty directory for the sandbox and the results. */
  root: string;
  executables: Executables;
  /** Third-party adapters to add first. */
  adapterTarballs: string[];
}

export interface StepResult {
  name: string;
  /** `not-run`: an earlier step failed. */
  outcome: "passed" | "failed" | "not-applicable" | "needs-login" | "not-run";
  error?: string;
}

/** Where in its root a worker leaves its `StepResult`s. */
export const RESULTS_FILE = "results.json";
