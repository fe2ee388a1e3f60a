import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { BareTmux } from "../bare-tmux.js";
import type { Figure, Settings } from "../figure.js";
import { interleave, median, percentile, until } from "../sampling.js";
import { Server } from "../server.js";
import { SPINNER_MS, SPINNERS, WORKING_SCREEN } from "../spinner.js";
import { SCREENS, type StandIn } from "../stand-in.js";
import { cpuShare } from "../usage.js";
import { BARE, bareHook, compare } from "./hook.js";

const AGENTS = 20;
const OTHER_PANES = 80;
/** In each of the other panes, which with their shells makes over 1,000 processes. */
const SLEEPERS = 12;
const SETTLE_MS = 10_000;
/** Holds each of the watch's periods several times. */
const SAMPLE_MS = 10_000;
const TURNING_MS = 1500;
const WATCH = "[watch]\noutside = true\n";

/** The id of the row that the server gives to a stand-in that has just started. */
async function rowOf({ client }: Server, known: readonly string[]): Promise<string> {
  let id: string | undefined;
  const found = async (): Promise<boolean> => {
    const { agents } = await client.request("agent.list", {});
    id = agents.find(({ pane_id }) => !known.includes(pane_id))?.pane_id;
    return id !== undefined;
  };
  await until("the outside agent's row", found, 50);
  return id as string;
}

async function watching({ count }: Settings): Promise<Figure[]> {
  const server = new Server("embedded", WATCH);
  const tmux = new BareTmux(server.home, server.standIns);
  const agents = new Map<string, StandIn>();
  while (agents.size < AGENTS) {
    const agent = await tmux.startAgent("claude");
    await agent.draw(SCREENS.idle);
    agents.set(await rowOf(server, [...agents.keys()]), agent);
  }
  for (let n = 0; n < OTHER_PANES; n++) tmux.open(`${"sleep 900 & ".repeat(SLEEPERS)}wait`);
  await server.allReach(AGENTS, "idle");
  await sleep(SETTLE_MS);
  const { pid } = (await server.client.request("server.info", {})).server;
  const shares: number[] = [];
  while (shares.length < count(5)) shares.push(await cpuShare([pid], [], SAMPLE_MS));

  const times: number[] = [];
  async function drawDialogs([id, agent]: [string, StandIn], index: number): Promise<void> {
    for (let round = 0; round < count(5); round++) {
      await agent.draw(WORKING_SCREEN, SPINNER_MS, SPINNERS["status line"]);
      await server.reaches(id, "working");
      await sleep(TURNING_MS * (1 + index / AGENTS));
      const { woken } = await server.awaitBlocked(id);
      const start = await agent.draw(SCREENS.blocked);
      times.push((await woken) - start);
    }
  }
  await Promise.all([...agents].map(drawDialogs));
  return [
    {
      name: "Outside: 20 idle agents among 100 panes, CPU",
      unit: "%",
      value: median(shares),
      goal: { kind: "under", limit: 1.5 },
    },
    {
      name: "Outside: dialog drawn to `blocked`, p95",
      unit: "ms",
      value: percentile(times, 95),
      goal: { kind: "under", limit: 1000 },
    },
  ];
}

async function hook({ count }: Settings): Promise<Figure> {
  const server = new Server("embedded", WATCH);
  const agent = await new BareTmux(server.home, server.standIns).startAgent("kimi");
  const id = await rowOf(server, []);
  const bare = bareHook(server);
  async function run(hook_event_name: string, command?: string): Promise<number> {
    // Hooks take their `seq` from the clock, in whole milliseconds.
    await sleep(2);
    const tool_input = { command: "npm test -- --reporter=verbose; ".repeat(25) };
    const payload = { hook_event_name, session_id: "s", tool_call_id: "call_1", tool_input };
    const line = command ?? server.standIns.command("kimi", hook_event_name);
    const { start, end } = await agent.hook(line, payload);
    return end - start;
  }
  async function request(then: "working" | "blocked", command?: string): Promise<number> {
    await run("UserPromptSubmit");
    await server.reaches(id, "working");
    const ms = await run("PermissionRequest", command);
    await server.reaches(id, then);
    await run("PermissionResult");
    return ms;
  }
  const samples = await interleave(
    { rounds: count(200), warmUp: 10 },
    { ours: () => request("blocked"), bare: () => request("working", bare) },
  );
  assert.equal((await server.pane(id)).place, "tmux");
  const name = "Hook outside a pane, with watching on";
  return compare(name, samples.ours, [BARE, samples.bare], { kind: "at most", limit: 1.5 });
}

export async function outside(settings: Settings): Promise<Figure[]> {
  return [await hook(settings), ...(await watching(settings))];
}
