import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Engine, Figure, Settings } from "../figure.js";
import type { Home } from "../home.js";
import { Reporter } from "../reporter.js";
import { repositoryFile } from "../repository.js";
import { interleave, median, now } from "../sampling.js";
import { Server } from "../server.js";

const CLIENTS = 50;
const BURST_MS = 400;

async function startOkServer(home: Home): Promise<string> {
  const socketPath = join(home.path, "ok.sock");
  const program = repositoryFile("apps/bench/programs/ok-server.mjs");
  const child = spawn(process.execPath, [program, socketPath], { env: home.env });
  home.onClose(() => child.kill());
  await once(child.stdout, "data");
  return socketPath;
}

/** Answered reports per second. `finish` is on the clock too. */
async function burst(
  reporters: readonly Reporter[],
  finish?: () => Promise<unknown>,
): Promise<number> {
  const start = now();
  let answered = 0;
  await Promise.all(
    reporters.map(async (reporter) => {
      for (; now() - start < BURST_MS; answered++) await reporter.send();
    }),
  );
  await finish?.();
  return (answered * 1000) / (now() - start);
}

export async function reports(engine: Engine, { count }: Settings): Promise<Figure[]> {
  const server = new Server(engine);
  const agents = await server.startAgents("kimi", CLIENTS);
  const okSocket = await startOkServer(server.home);
  const toNagi = agents.map(({ paneId }) => new Reporter(server.socketPath, paneId));
  const toOk = agents.map(({ paneId }) => new Reporter(okSocket, paneId));

  async function ours(): Promise<number> {
    // A read waits behind whatever the reports have queued for tmux.
    const read = { pane_id: agents[0]?.paneId ?? "", source: "visible" } as const;
    const rate = await burst(toNagi, () => server.client.request("pane.read", read));
    for (const { paneId, state } of toNagi) {
      assert.equal((await server.pane(paneId)).agent_status, state);
    }
    return rate;
  }

  const rates = await interleave({ rounds: count(7), warmUp: 2 }, { ours, ok: () => burst(toOk) });
  return [
    {
      name: "Reports from 50 clients, a connection each",
      unit: "/s",
      value: median(rates.ours),
      baseline: { name: "`ok` server", value: median(rates.ok) },
      goal: { kind: "at least", limit: 0.5 },
    },
  ];
}
