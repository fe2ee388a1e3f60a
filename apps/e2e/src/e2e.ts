import { availableParallelism, homedir } from "node:os";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { driverFor, drivers } from "./drivers/index.js";
import { isolationPrefix } from "./isolation.js";
import { leanPass, planPass, type Selection, SUITES, type Suite } from "./plan.js";
import { describeResult, renderResults, writeCompatibility } from "./report.js";
import { Runner, type RunResult } from "./runner.js";
import { hardCases } from "./scenario/hard-cases.js";
import type { Engine } from "./scenario/nagi.js";

interface Options {
  agent?: string[];
  engine?: Engine;
  suite?: Suite[];
  case?: string[];
  latest?: boolean;
  repeat: number;
  lean?: boolean;
  jobs: number;
  writeDocs?: boolean;
  cache: string;
  allowNetwork?: boolean;
}

function prepare(agents: string[], options: Options): Promise<Runner> {
  return Runner.prepare(agents, options.allowNetwork ? [] : isolationPrefix(), {
    cache: resolve(options.cache),
    latest: options.latest ?? false,
  });
}

async function test(options: Options): Promise<void> {
  const selection: Selection = {
    drivers: options.agent?.map(driverFor) ?? drivers,
    engines: options.engine ? [options.engine] : ["embedded", "tmux"],
    suites: options.suite ?? (options.case ? ["cases"] : SUITES),
    cases: options.case,
  };
  const pass = planPass(selection);
  const laterPass = options.lean ? leanPass(pass, selection) : pass;
  const runner = await prepare(
    pass.flatMap(({ agents }) => agents),
    options,
  );

  const started = Date.now();
  const queue = Array.from({ length: options.repeat }, (_, index) => (index ? laterPass : pass))
    .flat()
    .entries();
  const results: RunResult[] = [];
  const work = async (): Promise<void> => {
    for (const [index, task] of queue) {
      const begun = Date.now();
      results[index] = await runner.test(task);
      console.log(describeResult(results[index], Date.now() - begun));
    }
  };
  await Promise.all(Array.from({ length: options.jobs }, work));

  const count = (outcome: RunResult["outcome"]): number =>
    results.filter((result) => result.outcome === outcome).length;
  const summary = renderResults(results, (id) => runner.versionOf(id));
  const minutes = ((Date.now() - started) / 60_000).toFixed(1);
  console.log(
    `\n${summary}${count("passed")} passed, ${count("failed")} failed, ` +
      `${count("skipped")} skipped, in ${minutes} min`,
  );
  if (options.writeDocs) await writeCompatibility(summary, minutes);
  process.exitCode = count("failed") === 0 && count("passed") > 0 ? 0 : 1;
}

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 up.");
  return Number(text);
}

const ids = drivers.map(({ id }) => id);
const defaultCache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "nagi-e2e");

const program: Command = new Command("e2e")
  .description("Run real agents in Nagi's panes, against a mock model")
  .addOption(new Option("--agent <id...>", "only these agents").choices(ids))
  .addOption(new Option("--engine <name>", "only this engine").choices(["embedded", "tmux"]))
  .addOption(new Option("--suite <name...>", "only these suites").choices(SUITES))
  .addOption(
    new Option("--case <id...>", "only these hard cases").choices(hardCases.map(({ id }) => id)),
  )
  .option("--latest", "use each agent's newest release in place of the pinned one")
  .option("--repeat <count>", "passes to run", positive, 1)
  .option("--lean", "repeat only the integration suite, and heavy agents on one engine")
  // A run waits about half of its time.
  .option("--jobs <count>", "runs at a time", positive, 2 * availableParallelism())
  .option("--write-docs", "put the results into docs/compatibility.md")
  .addOption(
    new Option("--cache <directory>", "where agents are installed")
      .env("NAGI_E2E_CACHE")
      .default(defaultCache),
  )
  .option("--allow-network", "run without namespaces, so with this machine's network")
  .action(test);

program
  .command("shell")
  .description("Open a shell, or run a command, where agents are set up for the mock model")
  .argument("<agents>", `one, or several with commas between: ${ids.join(", ")}`)
  .argument("[command...]", "after --")
  .action(async (list: string, command: string[]) => {
    const agents = list.split(",");
    const runner = await prepare(agents, program.opts<Options>());
    process.exitCode = await runner.command(agents, command);
  });

// Exiting in good order ends the workers.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));

await program.parseAsync().catch((error: Error) => program.error(error.message));
