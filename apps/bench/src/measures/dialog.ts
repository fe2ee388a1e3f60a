import { setTimeout as sleep } from "node:timers/promises";
import type { Engine, Figure, Settings } from "../figure.js";
import { now, percentile, until } from "../sampling.js";
import { Server } from "../server.js";
import { SPINNER_MS, SPINNERS, WORKING_SCREEN } from "../spinner.js";
import { SCREENS, type StandIn } from "../stand-in.js";

const PANES = 10;
const POLL_MS = 300;
/** The server may watch a spinner less closely once it has turned for a while. */
const TURNING_MS = 2500;
/** Its multiples fall evenly over any period, so dialogs meet every phase of poll and spinner. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Reads the screen every 300 ms, as the original does. Resolves to when it saw the dialog. */
async function poll({ client }: Server, { paneId }: StandIn): Promise<number> {
  const seen = async (): Promise<boolean> => {
    const { read } = await client.request("pane.read", { pane_id: paneId, source: "detection" });
    return read.text.includes("Do you want to proceed?");
  };
  await until("the dialog on the screen", seen, POLL_MS);
  return now();
}

export async function dialog(engine: Engine, { count }: Settings): Promise<Figure[]> {
  const server = new Server(engine);
  const ours: number[] = [];
  const polled: number[] = [];
  let drawn = 0;

  async function drawDialogs(agent: StandIn): Promise<void> {
    while (drawn < count(100)) {
      const pause = ((++drawn * GOLDEN_RATIO) % 1) * POLL_MS;
      await agent.draw(WORKING_SCREEN, SPINNER_MS, SPINNERS["status line"]);
      await server.reaches(agent.paneId, "working");
      await sleep(TURNING_MS);
      const { woken } = await server.awaitBlocked(agent.paneId);
      const seen = poll(server, agent);
      await sleep(pause);
      const start = await agent.draw(SCREENS.blocked);
      ours.push((await woken) - start);
      polled.push((await seen) - start);
    }
  }
  await Promise.all((await server.startAgents("claude", PANES)).map(drawDialogs));

  return [
    {
      name: "Dialog drawn to `blocked`, p95",
      unit: "ms",
      value: percentile(ours, 95),
      baseline: { name: "300 ms poll", value: percentile(polled, 95) },
      goal: { kind: "under", limit: 75 },
    },
  ];
}
