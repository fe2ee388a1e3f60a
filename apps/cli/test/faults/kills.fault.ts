import { existsSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ENGINES } from "../harness.js";
import { Rig, sample, until } from "./rig.js";

const KILLS = 200;
const LEAVING_KILLS = 40;

/** A pane's conversations are numbered. Any from the last acknowledged to the last sent may return. */
class Ledger {
  sent = 0;
  acknowledged = 0;
  constructor(readonly paneId: string) {}

  async send(deliver: (session: string) => Promise<boolean>) {
    const number = ++this.sent;
    if (await deliver(`${this.paneId}/${number}`)) this.acknowledged = number;
  }

  check(session: string | undefined, when: string) {
    const [paneId, number] = String(session).split("/");
    expect(paneId, when).toBe(this.paneId);
    expect(Number(number), `${when}, ${paneId}`).toBeGreaterThanOrEqual(this.acknowledged);
    expect(Number(number), `${when}, ${paneId}`).toBeLessThanOrEqual(this.sent);
    this.acknowledged = Number(number);
  }
}

/** Kills the server within `ms` of its claiming the socket, which is while it brings panes back. */
async function killWhileStarting(rig: Rig, ms: number) {
  const { child } = rig.launch();
  const lock = `${rig.paths.socketPath}.lock`;
  const listening = () =>
    rig.client.request("ping", {}, { timeoutMs: 2 }).then(Boolean, (e) => e.code !== "no_server");
  // A kill that leaves the lock costs the next start three seconds, and has a test of its own.
  while (child.exitCode === null && (!(await listening()) || existsSync(lock))) await sleep(2);
  await sleep(ms);
  const { code, stderr } = await rig.kill();
  expect(code, stderr).toBe(null);
}

describe.concurrent.each(ENGINES)("on the %s engine", (engine) => {
  test(`every acknowledged session returns to its pane, over ${KILLS} kills`, async (context) => {
    const rig = new Rig({ engine }, context.onTestFinished);
    const script = await rig.install("claude");
    await rig.boot();
    const ledgers = [];
    for (const n of [1, 2, 3, 4]) ledgers.push(new Ledger(await rig.agent(`w${n}:p1/0`)));

    const bySocket = (ledger) =>
      ledger.send((session) =>
        rig.report(ledger.paneId, session).then(
          ({ ignored }) => ignored === undefined,
          () => false,
        ),
      );
    // A hook that has ended has no other answer to wait for, whether a server runs or not.
    const byDrop = (ledger) =>
      ledger.send((session_id) => rig.hook(script, ledger.paneId, { session_id }).then(() => true));
    const verify = async (when) => {
      const sessions = await rig.sessions();
      expect(Object.keys(sessions), when).toEqual(ledgers.map(({ paneId }) => paneId));
      for (const ledger of ledgers) ledger.check(sessions[ledger.paneId], when);
      return sessions;
    };

    const moments = sample(fc.record({ phase: fc.nat(2), pane: fc.nat(3), ms: fc.nat(40) }), KILLS);
    let running = true;
    for (const [round, { phase, pane, ms }] of moments.entries()) {
      if (!running && phase === 0) {
        await killWhileStarting(rig, 2 * ms);
        continue;
      }
      if (!running) await rig.boot();
      await verify(`before kill ${round + 1}`);
      running = true;
      const before = ledgers[pane].acknowledged;
      const streams = ledgers.map(async (ledger, index) => {
        const send = index % 2 === 0 ? bySocket : byDrop;
        while (running) await send(ledger);
      });
      // On a busy machine, a delay alone would end before the first answer.
      await until(() => expect(ledgers[pane].acknowledged).toBeGreaterThan(before));
      await sleep(ms);
      const { code, stderr } = await rig.kill();
      running = false;
      await Promise.all(streams);
      expect(code, stderr).toBe(null);
      expect(stderr).not.toMatch(/Error while|corrupt|Cannot/);
    }

    await rig.boot();
    const sessions = await verify("at the end");
    // Under tmux the first agents are still running, so only a stop makes them resume.
    await rig.stop();
    await rig.boot();
    await rig.expectResumed(sessions);
    for (const { paneId } of ledgers) {
      const resumes = rig.starts(paneId).slice(1);
      expect(resumes.filter(({ args }) => !args.startsWith(`--resume ${paneId}/`))).toEqual([]);
      if (engine === "tmux") expect(resumes).toHaveLength(1);
    }
    expect(readdirSync(rig.dropDir)).toEqual([]);
    await rig.stop();
    await until(() => expect(rig.processes()).toEqual([]));
  });

  test(`no acknowledged conversation leaves both its pane and the history, over ${LEAVING_KILLS} kills`, async (context) => {
    const rig = new Rig({ engine }, context.onTestFinished);
    const script = await rig.install("claude");
    await rig.boot();
    const cleared = [await rig.agent("socket-0"), await rig.agent("drop-0")];
    const acknowledged = new Set(["socket-0", "drop-0"]);
    const used = new Map();
    let serial = 0;
    let running = true;

    async function report(paneId, way) {
      const id = `${way}-${++serial}`;
      if (way === "drop") await rig.hook(script, paneId, { session_id: id });
      else if ((await rig.report(paneId, id)).ignored) return;
      acknowledged.add(id);
      used.set(way, (used.get(way) ?? 0) + 1);
    }
    async function startAndLeave(way, leave) {
      const paneId = (await rig.call("workspace.create", {})).root_pane.pane_id;
      await rig.type(paneId, "claude");
      while (running && rig.starts(paneId).length === 0) await sleep(2);
      await report(paneId, way);
      await leave(paneId);
    }
    const ways = {
      socket: () => report(cleared[0], "socket"),
      drop: () => report(cleared[1], "drop"),
      close: () => startAndLeave("close", (pane_id) => rig.call("pane.close", { pane_id })),
      quit: () =>
        startAndLeave("quit", async (paneId) => {
          await rig.type(paneId, "exit");
          while ((await rig.pane(paneId)).agent) await sleep(2);
          await rig.type(paneId, "exit");
        }),
    };

    const moments = fc.record({ way: fc.constantFrom(...Object.keys(ways)), ms: fc.nat(40) });
    for (const [round, { way, ms }] of sample(moments, LEAVING_KILLS).entries()) {
      running = true;
      const before = used.get(way) ?? 0;
      const streams = Object.values(ways).map(async (act) => {
        // A request that the kill cuts off is not acknowledged.
        while (running)
          await act().then(
            () => sleep(20),
            () => sleep(20),
          );
      });
      await until(() => expect(used.get(way) ?? 0).toBeGreaterThan(before));
      await sleep(ms);
      await rig.kill();
      running = false;
      await Promise.all(streams);

      await rig.boot();
      const sessions = await rig.sessions();
      const { conversations } = await rig.call("history.list");
      const kept = new Set([...Object.values(sessions), ...conversations.map(({ id }) => id)]);
      expect(
        [...acknowledged].filter((id) => !kept.has(id)),
        `after kill ${round + 1}`,
      ).toEqual([]);
      expect(rig.server.output.stderr).not.toMatch(/Error while|corrupt|Cannot/);

      for (const pane_id of Object.keys(sessions).filter((id) => !cleared.includes(id))) {
        await rig.call("pane.close", { pane_id }).catch(() => undefined);
      }
      // The history drops the oldest of 1,000, so what has been checked makes room.
      if (acknowledged.size < 500) continue;
      await rig.call("history.forget", { all: true });
      acknowledged.clear();
    }
  });

  test("an agent that ignores the hang-up never runs twice", async (context) => {
    const rig = new Rig({ engine }, context.onTestFinished);
    rig.write("stubborn", "");
    await rig.boot();
    const sessions = {};
    for (const session of ["a", "b", "c"]) sessions[await rig.agent(session)] = session;
    // With no pause after the last answer, and under tmux with all its panes.
    const tmux = engine === "tmux" && Number(rig.tmux("display", "-p", "#{pid}"));
    await rig.kill();
    if (tmux) process.kill(tmux, "SIGKILL");

    for (const pause of sample(fc.nat(20), 4)) {
      const before = rig.starts("w1:p1").length;
      rig.launch();
      // The first resume starts while the server has yet to record the panes.
      while (rig.starts("w1:p1").length === before) await sleep(1);
      await sleep(pause);
      const next = engine === "tmux" && Number(rig.tmux("display", "-p", "#{pid}"));
      await rig.kill();
      if (next) process.kill(next, "SIGKILL");
    }
    await rig.boot();
    await rig.expectResumed(sessions);
    await until(() => expect(rig.processes("bin/claude")).toHaveLength(3));
    await rig.stop();
    await until(() => expect(rig.processes()).toEqual([]));
  });
});
