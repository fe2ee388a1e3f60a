import { setTimeout as sleep } from "node:timers/promises";
import type { Engine, Figure, Settings } from "../figure.js";
import { now, percentile, until } from "../sampling.js";
import { Server } from "../server.js";
import { SCREENS, type StandIn } from "../stand-in.js";

const PANES = 4;
const POLL_MS = 300;
const SPINNER_MS = 80;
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
      await agent.draw(SCREENS.working, SPINNER_MS);
      await server.reaches(agent.paneId, "working");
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
      goal: { kind: "under", limit: engine === "embedded" ? 75 : 300 },
    },
  ];
}
