import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Log } from "../src/support/log.js";
import { PaneWatcher } from "../src/tracking/screen-watch.js";
import { Pane } from "../src/tracking/tracked-agent.js";
import { scratchDirectory } from "./engine-harness.js";

vi.mock("../src/subscribers/client-events.js");

/** A watched pane whose engine answers each request for the screen only when told to. */
function slowPane() {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const asked = [];
  const services = {
    engine: { screen: () => new Promise((resolve, reject) => asked.push({ resolve, reject })) },
    inspector: { foreground: async () => undefined },
    catalog: { find: () => undefined },
    log: new Log(join(scratchDirectory(), "log")),
  };
  const pane = new Pane("w1:p1", undefined, "/");
  const watcher = new PaneWatcher(services, pane);
  pane.open(2, watcher, () => undefined);
  async function print() {
    watcher.output();
    await vi.advanceTimersByTimeAsync(2000);
  }
  return { pane, asked, print, log: services.log };
}

test("a slow engine is asked for one screen at a time, and then for the latest", async () => {
  const { pane, asked, print } = slowPane();
  for (let frame = 0; frame < 5; frame++) await print();
  expect(asked).toHaveLength(1);

  asked[0].resolve({ title: "first" });
  await vi.advanceTimersByTimeAsync(2000);
  asked[1].resolve({ title: "last" });
  await vi.advanceTimersByTimeAsync(2000);
  expect(pane.terminalTitle).toBe("last");
  expect(asked).toHaveLength(2);
});

test("a screen that could not be read is read again without new output", async () => {
  const { pane, asked, print } = slowPane();
  await print();
  asked[0].reject(new Error("tmux does not answer"));
  await vi.advanceTimersByTimeAsync(2000);
  asked[1].resolve({ title: "last" });
  await vi.advanceTimersByTimeAsync(0);
  expect(pane.terminalTitle).toBe("last");
});

test.each([
  ["is read again", ({ asked }) => asked[1].resolve({ title: "" })],
  ["is closed", ({ pane }) => pane.freeze()],
])("the warning about a pane lasts until it %s", async (_, end) => {
  const slow = slowPane();
  await slow.print();
  slow.asked[0].reject(new Error("tmux does not answer"));
  await slow.print();
  expect(slow.log.warnings).toEqual([expect.stringMatching(/w1:p1: tmux does not answer/)]);
  end(slow);
  await vi.advanceTimersByTimeAsync(0);
  expect(slow.log.warnings).toEqual([]);
});
