import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { MemoryEngine } from "../src/terminals/memory/memory-engine.js";
import { ADAPTERS, standInAdapter } from "./server-harness.js";
import { trackingAlone } from "./tracking-harness.js";

/** A watched agent whose engine answers each request for the screen only when told to. */
async function slowScreen() {
  const { tracker, clock, log } = await trackingAlone();
  const asked = [];
  const screen = () => new Promise((resolve, reject) => asked.push({ resolve, reject }));
  const agent = tracker.add("w1:p1", "/");
  agent.watch({ screen: { screen } });
  async function print() {
    agent.output();
    await clock.advance(2000);
  }
  return { agent, asked, print, clock, log };
}

test("a slow engine is asked for one screen at a time, and then for the latest", async () => {
  const { agent, asked, print, clock } = await slowScreen();
  for (let frame = 0; frame < 5; frame++) await print();
  expect(asked).toHaveLength(1);

  asked[0].resolve({ title: "first" });
  await clock.advance(2000);
  asked[1].resolve({ title: "last" });
  await clock.advance(2000);
  expect(agent.state.facts.terminalTitle).toBe("last");
  expect(asked).toHaveLength(2);
});

test("a screen that could not be read is read again without new output", async () => {
  const { agent, asked, print, clock } = await slowScreen();
  await print();
  asked[0].reject(new Error("tmux does not answer"));
  await clock.advance(2000);
  asked[1].resolve({ title: "last" });
  await clock.advance(0);
  expect(agent.state.facts.terminalTitle).toBe("last");
});

test.each([
  ["is read again", ({ asked }) => asked[1].resolve({ title: "" })],
  ["is closed", ({ agent }) => agent.stop()],
])("the warning about a pane lasts until it %s", async (_, end) => {
  const slow = await slowScreen();
  await slow.print();
  slow.asked[0].reject(new Error("tmux does not answer"));
  await slow.print();
  expect(slow.log.warnings).toEqual([expect.stringMatching(/w1:p1: tmux does not answer/)]);
  end(slow);
  await slow.clock.advance(0);
  expect(slow.log.warnings).toEqual([]);
});

/** An agent under the screen rules, with a status file, and an engine that notes what it is told. */
async function onScreen() {
  const statusFile = {
    path: "{pid}.json",
    rules: ["working", "blocked", "idle"].map((state) => ({ when: { is: state }, state })),
    handover: { from: "movedTo", to: "job" },
  };
  const adapters = [standInAdapter("drawn", { statusFile }), ...ADAPTERS.slice(1)];
  const { tracker, intake, clock, knowledge } = await trackingAlone(adapters);
  const engine = new MemoryEngine();
  const agent = tracker.add("w1:p1", "/");
  await engine.start({ output: () => agent.output() });
  const { pid } = await engine.spawn({ paneId: agent.id });
  const terminal = engine.terminal(agent.id);
  const reads = vi.spyOn(terminal, "screen");
  const told = [];
  terminal.setWorking = (working) => told.push(working);
  agent.watch({ screen: terminal });
  onTestFinished(() => agent.stop());
  /** Moves the clock in small steps, since the status file is read from a real disk. */
  const until = (probe) =>
    vi.waitUntil(() => clock.advance(10).then(probe), { interval: 1, timeout: 20_000 });
  const becomes = (status) => until(() => agent.state.shown.status === status);
  return {
    agent,
    clock,
    reads,
    told,
    until,
    becomes,
    start: (id) => agent.dispatch({ type: "foreground", job: { pid, agent: id } }),
    draw: (text) => engine.draw(agent.id, { text }),
    says: (is, more = {}, owner = pid) =>
      writeFileSync(join(knowledge.env.HOME, `${owner}.json`), JSON.stringify({ is, ...more })),
    report: (state) =>
      intake.receive({
        method: "pane.report_agent",
        params: { pane_id: agent.id, source: "nagi:hooked", agent: "hooked", state },
      }),
  };
}

test.each([
  ["a dialog", ({ draw }) => draw("allow it?")],
  ["a screen that hides the state", ({ draw }) => draw("transcript")],
  ["an answer that may still be growing", ({ draw }) => draw("answer")],
  ["the agent's exit", ({ agent }) => agent.dispatch({ type: "exit" })],
])("an engine may hold frames back from the start of work until %s", async (_, end) => {
  const pane = await onScreen();
  pane.draw("thinking");
  pane.start("drawn");
  await pane.becomes("working");
  expect(pane.told).toEqual([true]);
  end(pane);
  await pane.until(() => pane.told.length > 1);
  expect(pane.told).toEqual([true, false]);
});

test("an engine may hold frames back while an agent's hooks say that it works", async () => {
  const { start, report, told } = await onScreen();
  start("hooked");
  await report("working");
  expect(told).toEqual([true]);
  await report("blocked");
  expect(told).toEqual([true, false]);
});

test("behind a spinner, the status file is read when it is written and not polled", async () => {
  const { start, draw, says, becomes, until, clock, reads } = await onScreen();
  says("working");
  draw("thinking");
  start("drawn");
  await becomes("working");
  // The second read covers the time before the watch began.
  await until(() => reads.mock.calls.length === 2);
  const end = clock.now() + 2000;
  await until(() => clock.now() >= end);
  expect(reads).toHaveBeenCalledTimes(2);
  says("blocked");
  await becomes("blocked");
});

test.each([
  ["then works", ["idle", "working", "idle"], 0],
  ["never works", ["idle"], 10_000],
])("a turn lasts while a process that takes it over starts, and %s", async (_, states, least) => {
  const { agent, clock, reads, start, draw, says, until, becomes } = await onScreen();
  const readAgain = (count = reads.mock.calls.length + 4) =>
    until(() => reads.mock.calls.length > count);
  draw("thinking");
  start("drawn");
  await becomes("working");
  const movedAt = clock.now();
  says("working", { movedTo: "a" });
  draw("at home, with no rule to match");
  for (const state of states) {
    await readAgain();
    expect(agent.state.shown.status).toBe("working");
    says(state, { job: "a" }, 7);
  }
  await becomes("done");
  expect(clock.now() - movedAt).toBeGreaterThan(least);
});
