import { setTimeout as sleep } from "node:timers/promises";
import type { Engine, Figure, Settings } from "../figure.js";
import { CLI } from "../home.js";
import { interleave, median, now, percentile } from "../sampling.js";
import { Server } from "../server.js";
import { SCREENS } from "../stand-in.js";
import { OnTerminal } from "../terminal.js";

const AGENTS = 200;
const BLOCKED = 20;
/** Lets the looks and saves that follow a change pass. */
const SETTLE_MS = 2000;
/** About the rate at which a held key repeats. */
const KEY_GAP_MS = 35;

/** A frame that holds `text`, up to the end of its synchronized output. */
export function frameWith(text: string): RegExp {
  return new RegExp(`${text}[^]*\\[\\?2026l`);
}

/** Moves the selection down through these panes, and gives each key's time to its frame. */
export async function timeKeys(screen: OnTerminal, paneIds: readonly string[]): Promise<number[]> {
  const times: number[] = [];
  for (const paneId of paneIds) {
    await sleep(KEY_GAP_MS);
    // Only the preview's heading names the pane.
    const drawn = screen.writes(frameWith(paneId));
    const start = now();
    screen.type("j");
    times.push((await drawn) - start);
  }
  return times;
}

export async function dashboard(engine: Engine, { count }: Settings): Promise<Figure[]> {
  const server = new Server(engine);
  const agents = await server.startAgents("claude", AGENTS);
  await server.allReach(AGENTS, "idle");
  // One by one, so that the order of their rows is known.
  for (const agent of agents.slice(0, BLOCKED)) {
    await agent.draw(SCREENS.blocked);
    await server.reaches(agent.paneId, "blocked");
  }
  await sleep(SETTLE_MS);

  async function whileOpen<T>(
    use: (screen: OnTerminal, drawnAt: number) => Promise<T>,
  ): Promise<T> {
    const screen = new OnTerminal(server.home, [CLI, "dashboard"]);
    const totals = `${BLOCKED} need you[^]*${AGENTS - BLOCKED} idle`;
    try {
      return await use(screen, await screen.writes(frameWith(totals)));
    } finally {
      screen.type("q");
      await screen.ended;
    }
  }

  const opening = await interleave(
    { rounds: count(40), warmUp: 2 },
    {
      ours: () => whileOpen(async ({ start }, drawnAt) => drawnAt - start),
      async node(): Promise<number> {
        const { start, ended } = new OnTerminal(server.home, ["-e", "0"]);
        return (await ended) - start;
      },
    },
  );
  const below = agents.slice(1, count(AGENTS)).map(({ paneId }) => paneId);
  const keys = await whileOpen((screen) => timeKeys(screen, below));
  return [
    {
      name: "Dashboard, 200 agents: first frame",
      unit: "ms",
      value: median(opening.ours),
      baseline: { name: "`node -e 0`", value: median(opening.node) },
      goal: { kind: "at most", limit: 4 },
    },
    {
      name: "Dashboard, 200 agents: key to frame, p95",
      unit: "ms",
      value: percentile(keys, 95),
      goal: { kind: "under", limit: 30 },
    },
  ];
}
