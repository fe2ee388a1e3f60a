import { readFileSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { Argument, Command, Option } from "commander";
import type { Engine, Measure, Settings } from "./figure.js";
import { closeHomes } from "./home.js";
import { ask, lastAnswer } from "./measures/asking.js";
import { commands, status } from "./measures/commands.js";
import { crowd } from "./measures/crowd.js";
import { dashboard } from "./measures/dashboard.js";
import { dialog } from "./measures/dialog.js";
import { flood } from "./measures/flood.js";
import { history } from "./measures/history.js";
import { hook, hookElsewhere, wake } from "./measures/hook.js";
import { hosts } from "./measures/hosts.js";
import { install } from "./measures/install.js";
import { outside } from "./measures/outside.js";
import { reports } from "./measures/reports.js";
import { spinners } from "./measures/spinners.js";
import { describeMachine, formatFigures, type Row, withFigures } from "./report.js";
import { repositoryFile } from "./repository.js";

const MEASURES = {
  hook: { perEngine: hook },
  "hook-elsewhere": { once: hookElsewhere },
  wake: { perEngine: wake },
  dialog: { perEngine: dialog },
  ask: { perEngine: ask },
  "last-answer": { once: lastAnswer },
  commands: { perEngine: commands },
  status: { once: status },
  reports: { perEngine: reports },
  spinners: { perEngine: spinners },
  crowd: { perEngine: crowd },
  dashboard: { perEngine: dashboard },
  flood: { perEngine: flood },
  outside: { once: outside },
  hosts: { once: hosts },
  history: { once: history },
  install: { once: install },
} satisfies Record<string, Measure>;
const ENGINES: readonly Engine[] = ["embedded", "tmux"];
const DOCS = "docs/performance.md";

type Name = keyof typeof MEASURES;

interface Options {
  engine?: Engine;
  quick?: boolean;
  writeDocs?: boolean;
}

async function take(name: Name, engines: readonly Engine[], settings: Settings): Promise<Row[]> {
  const measure: Measure = MEASURES[name];
  console.error(`Measuring ${name}`);
  if ("once" in measure) return measure.once(settings).finally(closeHomes);
  const rows: Row[] = [];
  for (const engine of engines) {
    const figures = await measure.perEngine(engine, settings).finally(closeHomes);
    rows.push(...figures.map((figure) => ({ ...figure, engine })));
  }
  return rows;
}

async function run(picked: Name[], { engine, quick, writeDocs }: Options): Promise<void> {
  if (process.platform !== "linux") program.error("The benchmark reads /proc, so it needs Linux.");
  if (writeDocs && picked.length > 0) program.error("--write-docs needs a run of every measure.");
  const engines = engine ? [engine] : ENGINES;
  const settings: Settings = { count: (full) => (quick ? Math.ceil(full / 4) : full) };
  const machine = describeMachine(loadavg()[0] ?? 0);

  const rows: Row[] = [];
  for (const name of picked.length > 0 ? picked : (Object.keys(MEASURES) as Name[])) {
    rows.push(...(await take(name, engines, settings)));
  }
  const figures = `${formatFigures(rows)}\n${machine}`;
  process.stdout.write(figures);
  if (!writeDocs) return;
  const page = repositoryFile(DOCS);
  writeFileSync(page, withFigures(readFileSync(page, "utf8"), figures));
}

const program: Command = new Command("pnpm bench")
  .description(
    `Measure the built CLI against its baselines. apps/bench/README.md gives the method.`,
  )
  .addArgument(new Argument("[measure...]", "default: all").choices(Object.keys(MEASURES)))
  .addOption(new Option("--engine <name>", "default: both").choices(ENGINES))
  .option("--quick", "take a quarter of the samples")
  .addOption(
    new Option("--write-docs", `put the figures into ${DOCS}`).conflicts(["engine", "quick"]),
  )
  .action(run);

/** Servers run detached, and would outlive this process. */
function abort(): void {
  closeHomes();
  process.exit(1);
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, abort);
// A failed check may come from a promise that nothing awaits yet.
process.on("unhandledRejection", (error) => {
  console.error(error);
  abort();
});
await program.parseAsync();
