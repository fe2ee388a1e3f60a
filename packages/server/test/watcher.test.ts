import { expect, test } from "vitest";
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
