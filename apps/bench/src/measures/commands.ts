import assert from "node:assert/strict";
import type { Engine, Figure, Settings } from "../figure.js";
import { Home } from "../home.js";
import { interleave, median } from "../sampling.js";
import { Server } from "../server.js";
import { StandIns } from "../stand-in.js";

const PANES = 20;

function compare(name: string, ours: number[], node: number[], limit: number): Figure {
  const baseline = { name: "`node -e 0`", value: median(node) };
  return { name, unit: "ms", value: median(ours), baseline, goal: { kind: "at most", limit } };
}

export async function commands(engine: Engine, { count }: Settings): Promise<Figure[]> {
  const server = new Server(engine);
  const { home } = server;
  await server.startAgents("claude", PANES);
  const { pane_id } = (await server.client.request("workspace.create", {})).root_pane;
  let state: "working" | "blocked" = "working";

  async function report(): Promise<number> {
    state = state === "working" ? "blocked" : "working";
    const options = ["--source", "custom:bench", "--agent", "job", "--state", state];
    const { ms } = home.nagi("pane", "report-agent", pane_id, ...options);
    assert.equal((await server.pane(pane_id)).agent_status, state);
    return ms;
  }
  function list(): number {
    const { ms, stdout } = home.nagi("agent", "list");
    assert.equal(JSON.parse(stdout).result.agents.length, PANES + 1);
    return ms;
  }
  const times = await interleave(
    { rounds: count(40), warmUp: 2 },
    { report, list, node: () => home.node("-e", "0").ms },
  );
  return [
    compare("`agent list`", times.list, times.node, 1.9),
    compare("`pane report-agent`", times.report, times.node, 1.9),
  ];
}

export async function status({ count }: Settings): Promise<Figure[]> {
  const home = new Home();
  // With an agent to ask for its version, Kimi gets the hooks that a user would have.
  new StandIns(home);
  const rows: { id: string; screenOnly?: boolean }[] = JSON.parse(
    home.nagi("integration", "status", "--json").stdout,
  );
  const agents = rows.filter(({ screenOnly }) => !screenOnly);
  home.nagi("integration", "install", "--create-dir", ...agents.map(({ id }) => id));

  function ours(): number {
    const { ms, stdout } = home.nagi("integration", "status");
    assert.equal(stdout.match(/^\w+: current/gm)?.length, agents.length, stdout);
    return ms;
  }
  const times = await interleave(
    { rounds: count(40), warmUp: 2 },
    { ours, node: () => home.node("-e", "0").ms },
  );
  return [
    compare(`\`integration status\`, ${agents.length} installed`, times.ours, times.node, 3.5),
  ];
}
