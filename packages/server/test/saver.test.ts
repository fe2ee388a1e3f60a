import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Saver } from "../src/subscribers/saver.js";
import { Registry } from "../src/workspaces/registry.js";
import { scratchDirectory } from "./engine-harness.js";
import { trackingAlone } from "./tracking-harness.js";

it("keeps a dead pane in the last save, though changes keep coming while it closes", async () => {
  const home = scratchDirectory();
  const files = { session: join(home, "session"), live: join(home, "live"), owned: () => true };
  const { tracker, clock, log } = await trackingAlone();
  const registry = new Registry(tracker);
  const history = { exited: new Map(), flush: async () => true };
  const saver = new Saver(registry, history, files, clock, log);
  registry.changes.subscribe((change) => saver.workspaceChanged(change));
  const pane = registry.addPane(registry.addWorkspace("w"), home);
  await saver.resume();

  registry.close(pane, "awhile");
  let closed = false;
  const closing = saver.close().then(() => {
    closed = true;
  });
  while (!closed) {
    for (const type of ["run", "conversation"]) saver.agentChanged({ type, agent: pane.agent });
    await new Promise(setImmediate);
  }
  await closing;
  await saver.saved();
  expect(readFileSync(files.session, "utf8")).toContain(pane.id);
});
