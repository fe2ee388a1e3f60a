import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { BareTmux } from "../bare-tmux.js";
import type { Engine, Figure, Goal, Settings } from "../figure.js";
import { Home } from "../home.js";
import { median } from "../sampling.js";
import { Server } from "../server.js";
import { SPINNER_MS, SPINNERS, WORKING_SCREEN } from "../spinner.js";
import { panePids, type StandIn, StandIns } from "../stand-in.js";
import { cpuShare } from "../usage.js";

const PANES = 20;
/** Long enough to hold one of the reads that even a turning spinner gets. */
const SAMPLE_MS = 5000;
/** Lets the start of a turn pass. For the floor, tmux stops sending output to the stopped server. */
const SETTLE_MS = 5000;
const GOAL: Goal = { kind: "at most", limit: 2 };

/** Stand-ins, and the processes that host them. */
interface Host {
  agents: readonly StandIn[];
  pids: readonly number[];
}

async function startBareTmux(): Promise<Host> {
  const home = new Home();
  const tmux = new BareTmux(home, new StandIns(home));
  const agents: StandIn[] = [];
  while (agents.length < PANES) agents.push(await tmux.startAgent("claude"));
  return { agents, pids: [tmux.pid] };
}

/** Starts the spinners out of step with each other, as those of real agents are. */
async function turn({ agents }: Host, frames: readonly string[]): Promise<void> {
  for (const agent of agents) {
    await agent.draw(WORKING_SCREEN, SPINNER_MS, frames);
    await sleep(SPINNER_MS / PANES);
  }
}

/** The median share of a core over some samples in a row. */
async function cpu({ agents, pids }: Host, samples: number): Promise<number> {
  const panes = await panePids(agents);
  const shares: number[] = [];
  await sleep(SETTLE_MS);
  while (shares.length < samples) shares.push(await cpuShare(pids, panes, SAMPLE_MS));
  return median(shares);
}

export async function spinners(engine: Engine, { count }: Settings): Promise<Figure[]> {
  const server = new Server(engine);
  const agents = await server.startAgents("claude", PANES);
  const nagi = { agents, pids: await server.pids(agents[0] as StandIn) };
  const bareTmux = await startBareTmux();
  const resume = (): boolean => process.kill(nagi.pids[0], "SIGCONT");
  server.home.onClose(resume);

  /** Both are measured at the same time, so a busy moment falls on both. */
  async function compare(name: string, samples: number, goal?: Goal): Promise<Figure> {
    const [value, bare] = await Promise.all([cpu(nagi, samples), cpu(bareTmux, samples)]);
    return { name, unit: "%", value, baseline: { name: "bare tmux", value: bare }, goal };
  }

  const figures: Figure[] = [];
  for (const [kind, frames] of Object.entries(SPINNERS)) {
    if (kind === "status line") await Promise.all(agents.map((agent) => agent.writeStatus("busy")));
    for (const host of [nagi, bareTmux]) await turn(host, frames);
    await server.allReach(PANES, "working");
    figures.push(await compare(`20 spinners, ${kind}: CPU`, count(9), GOAL));
    for (const { paneId } of agents) {
      const { explain } = await server.client.request("agent.explain", { target: paneId });
      assert.equal(explain.matched_rule?.id, "spinner");
      assert.equal((await server.pane(paneId)).agent_status, "working");
    }

    // The panes run on while the server is stopped, and nothing watches them.
    process.kill(nagi.pids[0], "SIGSTOP");
    figures.push(await compare(`20 spinners, ${kind}: CPU with no watching`, count(3)));
    resume();
  }
  return figures;
}
