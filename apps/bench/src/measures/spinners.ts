import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Engine, Figure, Goal, Settings } from "../figure.js";
import { Home } from "../home.js";
import { interleave, median } from "../sampling.js";
import { Server } from "../server.js";
import { RESTING_SCREEN, SPINNER_MS, SPINNERS, WORKING_SCREEN } from "../spinner.js";
import { panePids, type StandIn, StandIns } from "../stand-in.js";
import { cpuShare } from "../usage.js";

const PANES = 20;
/** Long enough to hold one of the reads that even a turning spinner gets. */
const SAMPLE_MS = 5000;
/** Lets the start of a turn pass. For the floor, tmux stops sending output to the stopped server. */
const SETTLE_MS = 4000;
const GOAL: Goal = { kind: "at most", limit: 2 };

/** Stand-ins, and the processes that host them. */
interface Host {
  agents: readonly StandIn[];
  pids: readonly number[];
}

/** A tmux with its default settings, a window for each stand-in, and no client. */
async function startBareTmux(): Promise<Host> {
  const home = new Home();
  const standIns = new StandIns(home);
  const socket = ["-u", "-S", join(home.path, "tmux.sock"), "-f", "/dev/null"];
  const tmux = (...args: string[]): string =>
    execFileSync("tmux", [...socket, ...args], { env: home.env, cwd: home.path, encoding: "utf8" });
  const agents: StandIn[] = [];
  while (agents.length < PANES) {
    const id = `bare-${agents.length}`;
    const first = agents.length === 0;
    const open = first ? ["new-session", "-x", "120", "-y", "40"] : ["new-window"];
    tmux(...open, "-d", "env", `NAGI_PANE_ID=${id}`, "claude");
    if (first) home.onClose(() => tmux("kill-server"));
    agents.push(await standIns.arrival(id));
  }
  return { agents, pids: [Number(tmux("display", "-p", "#{pid}"))] };
}

/** Turns the spinners of one host for one sample, out of step with each other, as real agents' are. */
async function cpuWhileTurning(
  { agents, pids }: Host,
  frames: readonly string[],
  check?: () => Promise<void>,
): Promise<number> {
  for (const agent of agents) {
    await agent.draw(WORKING_SCREEN, SPINNER_MS, frames);
    await sleep(SPINNER_MS / PANES);
  }
  await sleep(SETTLE_MS);
  const share = await cpuShare(pids, await panePids(agents), SAMPLE_MS);
  await check?.();
  await Promise.all(agents.map((agent) => agent.draw(RESTING_SCREEN)));
  return share;
}

export async function spinners(engine: Engine, { count }: Settings): Promise<Figure[]> {
  const server = new Server(engine);
  const agents = await server.startAgents("claude", PANES);
  const pids = await server.pids(agents[0] as StandIn);
  const bareTmux = await startBareTmux();

  async function checkWorking(): Promise<void> {
    for (const { paneId } of agents) {
      const { explain } = await server.client.request("agent.explain", { target: paneId });
      assert.equal(explain.matched_rule?.id, "spinner");
      assert.equal((await server.pane(paneId)).agent_status, "working");
    }
  }

  async function watched(frames: readonly string[]): Promise<number> {
    await server.allReach(PANES, "idle");
    const tell = (status: string): Promise<unknown> =>
      Promise.all(
        agents.map((agent) => frames === SPINNERS["status line"] && agent.writeStatus(status)),
      );
    await tell("busy");
    const share = await cpuWhileTurning({ agents, pids }, frames, checkWorking);
    await tell("idle");
    return share;
  }

  /** The panes run on while the server is stopped, and nothing watches them. */
  async function unwatched(frames: readonly string[]): Promise<number> {
    process.kill(pids[0], "SIGSTOP");
    return cpuWhileTurning({ agents, pids }, frames).finally(resume);
  }
  const resume = (): boolean => process.kill(pids[0], "SIGCONT");
  server.home.onClose(resume);

  const figures: Figure[] = [];
  for (const [kind, frames] of Object.entries(SPINNERS)) {
    const { ours, floor, bare } = await interleave(
      { rounds: count(3), warmUp: 1 },
      {
        floor: () => unwatched(frames),
        bare: () => cpuWhileTurning(bareTmux, frames),
        ours: () => watched(frames),
      },
    );
    const name = `20 spinners, ${kind}: CPU`;
    const baseline = { name: "bare tmux", value: median(bare) };
    figures.push(
      { name, unit: "%", value: median(ours), baseline, goal: GOAL },
      { name: `${name} with no watching`, unit: "%", value: median(floor), baseline },
    );
  }
  return figures;
}
