import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import which from "which";
import { driverFor } from "./drivers/index.js";
import {
  type InstalledAgent,
  type InstallOptions,
  installAgent,
  nodeDirectory,
} from "./install.js";
import { type Job, RESULTS_FILE, type StepResult, type Task } from "./job.js";
import type { TestTask } from "./plan.js";
import { createSandboxRoot } from "./sandbox.js";

const WORKER = fileURLToPath(new URL("worker.js", import.meta.url));

export interface RunResult {
  task: TestTask;
  /** `skipped`: something that it needs could not be installed. */
  outcome: "passed" | "failed" | "skipped";
  steps: StepResult[];
  /** Why it was skipped, or where the evidence of its failure is. */
  detail?: string;
}

interface Prepared extends InstalledAgent {
  adapterTarball?: string;
}

/** Installs agents, and gives each task a sandbox and a worker of its own. */
export class Runner {
  readonly #isolation: readonly string[];
  readonly #node: string;
  readonly #cache: string;
  readonly #tmux = which.sync("tmux", { nothrow: true });
  /** Each agent that was asked for: installed, or why not. */
  readonly #agents = new Map<string, Prepared | Error>();

  private constructor(isolation: readonly string[], node: string, cache: string) {
    this.#isolation = isolation;
    this.#node = node;
    this.#cache = join(cache, "runtime");
  }

  /** `isolation` is put before each worker's command line. */
  static async prepare(
    agents: Iterable<string>,
    isolation: readonly string[],
    options: InstallOptions,
  ): Promise<Runner> {
    const runner = new Runner(isolation, await nodeDirectory(options.cache), options.cache);
    for (const id of new Set(agents)) {
      const driver = driverFor(id);
      try {
        const agent = await installAgent(driver, runner.#node, options);
        const adapterTarball = await driver.packAdapter?.(options.cache);
        runner.#agents.set(id, { ...agent, adapterTarball });
      } catch (error) {
        runner.#agents.set(
          id,
          new Error(`${id} could not be installed: ${(error as Error).message}`),
        );
      }
    }
    return runner;
  }

  versionOf(id: string): string | undefined {
    const agent = this.#agents.get(id);
    return agent instanceof Error ? undefined : agent?.version;
  }

  async test(task: TestTask): Promise<RunResult> {
    const missing = this.#missingFor(task);
    if (missing) return { task, outcome: "skipped", steps: [], detail: missing };

    const root = await createSandboxRoot();
    const code = await this.#work(task, root);
    const steps: StepResult[] =
      code === 0
        ? JSON.parse(await readFile(join(root, RESULTS_FILE), "utf8"))
        : [{ name: "set-up", outcome: "failed", error: `The worker exited with ${code}` }];
    if (steps.some(({ outcome }) => outcome === "failed")) {
      return { task, outcome: "failed", steps, detail: root };
    }
    await remove(root);
    return { task, outcome: "passed", steps };
  }

  /** Runs a command of the user's in a sandbox, and gives its exit status. */
  async command(agents: string[], command: string[]): Promise<number> {
    const task: Task = { kind: "command", agents, command };
    const missing = this.#missingFor(task);
    if (missing) throw new Error(missing);
    const root = await createSandboxRoot();
    try {
      return await this.#work(task, root);
    } finally {
      await remove(root);
    }
  }

  #missingFor(task: Task): string | undefined {
    const needsTmux =
      task.kind !== "command" &&
      (task.engine === "tmux" || ("place" in task && task.place === "tmux"));
    if (needsTmux && !this.#tmux) return "tmux is not on PATH";
    return task.agents.map((id) => this.#agents.get(id)).find((agent) => agent instanceof Error)
      ?.message;
  }

  async #work(task: Task, root: string): Promise<number> {
    const agents = task.agents.map((id) => this.#agents.get(id) as Prepared);
    const job: Job = {
      task,
      root,
      executables: {
        node: this.#node,
        path: agents.flatMap(({ path }) => path),
        tmux: this.#tmux,
        cache: this.#cache,
      },
      adapterTarballs: agents.flatMap(({ adapterTarball }) => adapterTarball ?? []),
    };
    const [command = "", ...args] = [
      ...this.#isolation,
      process.execPath,
      WORKER,
      JSON.stringify(job),
    ];
    const stdin = task.kind === "command" ? "inherit" : "ignore";
    const worker = spawn(command, args, { stdio: [stdin, "inherit", "inherit"] });
    // `unshare` ignores Ctrl-C. Killing it ends everything in its namespace.
    const kill = (): void => void worker.kill("SIGKILL");
    process.once("exit", kill);
    const [code] = await once(worker, "exit");
    process.off("exit", kill);
    return code ?? 1;
  }
}

function remove(root: string): Promise<void> {
  return rm(root, { recursive: true, force: true, maxRetries: 3 });
}
