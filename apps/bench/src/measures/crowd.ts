import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Engine, Figure, Goal, Settings, Unit } from "../figure.js";
import { interleave, median, timed } from "../sampling.js";
import { Server } from "../server.js";
import { panePids, SCREENS, type StandIn } from "../stand-in.js";
import { cpuShare, memory } from "../usage.js";

const FEW = 20;
const MANY = 200;
const LINEAR: Goal = { kind: "at most", limit: MANY / FEW };
/** Lets the looks and saves that follow a change pass. */
const SETTLE_MS = 2000;
const REDRAW_MS = 500;

/** A server with a number of Claude panes, whose screens it must follow. */
class Crowd {
  static async gather(engine: Engine, size: number): Promise<Crowd> {
    const server = new Server(engine);
    const agents = await server.startAgents("claude", size);
    await server.allReach(size, "idle");
    return new Crowd(server, agents, await server.pids(agents[0] as StandIn));
  }

  private constructor(
    private readonly server: Server,
    private readonly agents: readonly StandIn[],
    private readonly pids: readonly [number, number],
  ) {}

  /** The keeper's other pages are those of Node's binary, which it shares with the server. */
  memory(): number {
    const [server, holder] = this.pids;
    return memory(server, "VmRSS") + memory(holder, "RssAnon");
  }

  /** The percentage of one core that the server, with its tmux or keeper, uses over the next `ms`. */
  async cpu(ms: number): Promise<number> {
    return cpuShare(this.pids, await panePids(this.agents), ms);
  }

  async workingCpu(ms: number): Promise<number> {
    const { agents, server } = this;
    // Agents do not draw in step, and a server could batch the work of those that did.
    const pause = REDRAW_MS / agents.length;
    await Promise.all(
      agents.map((agent, n) => sleep(n * pause).then(() => agent.draw(SCREENS.working, REDRAW_MS))),
    );
    await server.allReach(agents.length, "working");
    const cpu = await this.cpu(ms);
    await Promise.all(agents.map((agent) => agent.draw(SCREENS.idle)));
    await server.allReach(agents.length, "idle");
    return cpu;
  }

  list(): Promise<number> {
    return timed(async () => {
      const { agents } = await this.server.client.request("agent.list", {});
      assert.equal(agents.length, this.agents.length);
    });
  }

  /** Both requests are answered once the session is saved. */
  openAndClose(): Promise<number> {
    const { client } = this.server;
    return timed(async () => {
      const { workspace } = await client.request("workspace.create", { argv: ["cat"] });
      await client.request("workspace.close", { workspace_id: workspace.workspace_id });
    });
  }

  stop(): void {
    this.server.home.nagi("server", "stop");
  }

  /** Starts the stopped server, which answers once every pane is back, and stops it again. */
  async restore(): Promise<number> {
    const { ms } = this.server.home.nagi("server", "start");
    const { agents } = await this.server.client.request("agent.list", {});
    assert.equal(agents.filter(({ resumable }) => resumable).length, this.agents.length);
    this.stop();
    return ms;
  }
}

export async function crowd(engine: Engine, { count }: Settings): Promise<Figure[]> {
  const few = await Crowd.gather(engine, FEW);
  const many = await Crowd.gather(engine, MANY);
  const figure = (name: string, unit: Unit, values: [number, number], goal?: Goal): Figure => ({
    name: `200 panes: ${name}`,
    unit,
    value: values[1],
    baseline: { name: "20 panes", value: values[0] },
    goal,
  });
  async function medians(
    plan: { rounds: number; warmUp: number },
    take: (crowd: Crowd) => Promise<number>,
  ): Promise<[number, number]> {
    const samples = await interleave(plan, { few: () => take(few), many: () => take(many) });
    return [median(samples.few), median(samples.many)];
  }

  await sleep(SETTLE_MS);
  const idle = await Promise.all([few.cpu(count(10_000)), many.cpu(count(10_000))]);
  const resident: [number, number] = [few.memory(), many.memory()];
  const list = await medians({ rounds: count(100), warmUp: 20 }, (each) => each.list());
  const open = await medians({ rounds: count(15), warmUp: 1 }, (each) => each.openAndClose());
  const working = await medians({ rounds: count(3), warmUp: 1 }, (each) => each.workingCpu(1000));
  for (const each of [few, many]) each.stop();
  const restore = await medians({ rounds: count(3), warmUp: 0 }, (each) => each.restore());
  return [
    figure("idle CPU", "%", idle, engine === "embedded" ? { kind: "under", limit: 2 } : LINEAR),
    figure("server memory", "MB", resident, { kind: "under", limit: 80 + MANY }),
    {
      name: "20 panes: server memory",
      unit: "MB",
      value: resident[0],
      goal: { kind: "under", limit: 80 + FEW },
    },
    figure("CPU while all work", "%", working, LINEAR),
    figure("`agent.list`", "ms", list, LINEAR),
    figure("open and close one more", "ms", open, LINEAR),
    figure("`server start`, restoring all", "ms", restore, LINEAR),
  ];
}
