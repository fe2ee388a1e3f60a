import { setTimeout as sleep } from "node:timers/promises";
import type { Engine, Figure, Settings } from "../figure.js";
import { Reporter } from "../reporter.js";
import { interleave, median, now, percentile, timed, until } from "../sampling.js";
import { Server } from "../server.js";
import { memory } from "../usage.js";

const REPORTING_PANES = 19;
const PHASE_MS = 1500;
const REPORT_GAP_MS = 5;

/** Reports keep coming while earlier ones wait, so that a stall counts for as long as it lasts. */
async function latencies(reporters: readonly Reporter[]): Promise<number[]> {
  const answers: Promise<number>[] = [];
  for (const end = now() + PHASE_MS; now() < end; await sleep(REPORT_GAP_MS)) {
    const reporter = reporters[answers.length % reporters.length] as Reporter;
    answers.push(timed(() => reporter.send()));
  }
  return Promise.all(answers);
}

export async function flood(engine: Engine, { count }: Settings): Promise<Figure[]> {
  const server = new Server(engine);
  const others = await server.startAgents("kimi", REPORTING_PANES);
  const reporters = others.map(({ paneId }) => new Reporter(server.socketPath, paneId));
  const loud = await server.startAgent("claude");
  const pids = await server.pids(loud);
  const peaks: number[] = [];
  const rates: number[] = [];

  async function flooded(): Promise<number[]> {
    const start = now();
    const [bytes, times] = await Promise.all([loud.flood(PHASE_MS), latencies(reporters)]);
    rates.push(bytes / 1000 / (now() - start));
    peaks.push(pids.reduce((sum, pid) => sum + memory(pid, "VmHWM"), 0));
    return times;
  }
  const times = await interleave(
    { rounds: Math.max(2, count(10)), warmUp: 0 },
    { quiet: () => latencies(reporters), flooded },
  );
  const read = { pane_id: loud.paneId, source: "visible" } as const;
  await until("the flood's last line on the screen", async () =>
    /ok 699 .*\s*$/.test((await server.client.request("pane.read", read)).read.text),
  );

  return [
    {
      name: "Flood: other panes' reports, p99",
      unit: "ms",
      value: percentile(times.flooded.flat(), 99),
      baseline: { name: "no flood", value: percentile(times.quiet.flat(), 99) },
      goal: { kind: "under", limit: 50 },
    },
    {
      name: "Flood: peak memory at the end",
      unit: "MB",
      value: percentile(peaks, 100),
      baseline: { name: "halfway", value: percentile(peaks, 50) },
      goal: { kind: "at most", limit: 1.1 },
    },
    { name: "Flood: output taken in", unit: "MB/s", value: median(rates) },
  ];
}
