import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Figure, Settings } from "../figure.js";
import { CLI } from "../home.js";
import { percentile } from "../sampling.js";
import { Server } from "../server.js";
import { OnTerminal } from "../terminal.js";
import { frameWith, timeKeys } from "./dashboard.js";

const HOSTS = 10;
const AGENTS = 50;
/** Each host changes one of its agents this often. */
const CHANGE_MS = 200;
const KEYS = 200;

function report({ client }: Server, pane_id: string, message: string): Promise<unknown> {
  const sender = { pane_id, source: "custom:bench", agent: "bot" };
  return client.request("pane.report_agent", { ...sender, state: "working", message });
}

/** A real server whose agents only report, so that ten of them fit on one machine. */
async function addHost(here: Server, name: string): Promise<{ server: Server; panes: string[] }> {
  const server = new Server("embedded");
  const panes: string[] = [];
  while (panes.length < AGENTS) {
    const { root_pane } = await server.client.request("workspace.create", { argv: ["cat"] });
    await report(server, root_pane.pane_id, "starting");
    panes.push(root_pane.pane_id);
  }
  const { HOME, PATH } = server.home.env;
  server.home.write("bin/nagi", `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`, 0o755);
  here.home.nagi("host", "add", name, "--", "env", `HOME=${HOME}`, `PATH=${PATH}`);
  return { server, panes };
}

export async function hosts({ count }: Settings): Promise<Figure[]> {
  const here = new Server("embedded");
  const added: Awaited<ReturnType<typeof addHost>>[] = [];
  while (added.length < HOSTS) added.push(await addHost(here, `host${added.length}`));
  const listed = (await here.client.request("host.list", { wait: true })).hosts;
  const rows = listed.flatMap(({ agents }) => agents.map(({ pane_id }) => pane_id));
  assert.equal(rows.length, HOSTS * AGENTS);

  let changing = true;
  const changes = added.map(async ({ server, panes }, at) => {
    await sleep((at * CHANGE_MS) / HOSTS);
    for (let step = 0; changing; step++) {
      await report(server, panes[step % AGENTS] ?? "", `step ${step}`);
      await sleep(CHANGE_MS);
    }
  });
  const screen = new OnTerminal(here.home, [CLI, "dashboard"]);
  try {
    await screen.writes(frameWith(`${rows.length} working[^]*step \\d`));
    const times = await timeKeys(screen, rows.slice(1, count(KEYS)));
    const name = `Dashboard, ${HOSTS} hosts of ${AGENTS} agents: key to frame, p95`;
    return [{ name, unit: "ms", value: percentile(times, 95), goal: { kind: "under", limit: 30 } }];
  } finally {
    changing = false;
    screen.type("q");
    await Promise.all([screen.ended, ...changes]);
  }
}
