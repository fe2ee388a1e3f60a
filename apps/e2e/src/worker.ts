// Runs one job, inside the isolation that `e2e.ts` has set up.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { driverFor } from "./drivers/index.js";
import { type Job, RESULTS_FILE, type StepResult } from "./job.js";
import type { TestTask } from "./plan.js";
import { openSandbox, type Sandbox } from "./sandbox.js";
import { hardCases } from "./scenario/hard-cases.js";
import { inboxSteps } from "./scenario/inbox.js";
import { outsideSteps } from "./scenario/outside.js";
import { Stage } from "./scenario/stage.js";
import { type Step, scenarioSteps } from "./scenario/steps.js";

async function stepsOf(task: TestTask, stage: Stage): Promise<Step[]> {
  if (task.kind === "scenario") {
    await stage.open();
    return scenarioSteps(stage, { ...task, driver: driverFor(task.agents[0]) });
  }
  if (task.kind === "inbox") {
    await stage.open();
    return inboxSteps(stage, driverFor(task.agents[0]));
  }
  if (task.kind === "outside") {
    stage.nagi.config = "[watch]\noutside = true\n";
    await stage.open();
    return outsideSteps(stage, driverFor(task.agents[0]), task.place);
  }
  const hardCase = hardCases.find(({ id }) => id === task.id);
  assert(hardCase);
  await hardCase.prepare?.(stage);
  await stage.open();
  return [{ name: hardCase.id, applies: true, run: () => hardCase.run(stage) }];
}

async function runTest(task: TestTask, stage: Stage): Promise<StepResult[]> {
  const results: StepResult[] = [];
  let failed = false;
  const fail = async (name: string, error: unknown): Promise<void> => {
    failed = true;
    results.push({ name, outcome: "failed", error: (error as Error).message });
    await stage.saveEvidence();
  };

  const steps = await stepsOf(task, stage).catch((error) => fail("set-up", error));
  for (const { name, applies, run } of steps ?? []) {
    if (!applies) results.push({ name, outcome: "not-applicable" });
    else if (applies === "needs-login") results.push({ name, outcome: applies });
    else if (failed) results.push({ name, outcome: "not-run" });
    else {
      await run().then(
        () => results.push({ name, outcome: "passed" }),
        (error) => fail(name, error),
      );
    }
  }
  await stage.nagi.stop().catch((error) => (failed ? undefined : fail("stop", error)));
  return results;
}

async function runCommand([command = "bash", ...args]: string[], sandbox: Sandbox): Promise<void> {
  const { projects, env } = sandbox;
  const [code] = await once(
    spawn(command, args, { cwd: projects[0], env, stdio: "inherit" }),
    "exit",
  );
  process.exitCode = code ?? 1;
}

const { task, root, executables, adapterTarballs }: Job = JSON.parse(process.argv[2] ?? "");
const [first, ...others] = task.agents.map(driverFor);
assert(first);
const sandbox = await openSandbox(root, [first, ...others], executables);
if (task.kind === "command") {
  await runCommand(task.command, sandbox);
} else {
  const results = await runTest(task, new Stage(sandbox, task.engine, adapterTarballs));
  await writeFile(join(root, RESULTS_FILE), JSON.stringify(results));
}
for (const { stopDaemon } of [first, ...others]) {
  if (stopDaemon) spawnSync(stopDaemon[0], stopDaemon.slice(1), { env: sandbox.env });
}
process.exit();
