import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Saver } from "../src/subscribers/saver.js";
import { Log } from "../src/support/log.js";
import { Registry } from "../src/workspaces/registry.js";
import { scratchDirectory } from "./engine-harness.js";

it("keeps a dead pane in the last save, though changes keep coming while it closes", async () => {
  const home = scratchDirectory();
  const files = { session: join(home, "session"), live: join(home, "live"), owned: () => true };
  const registry = new Registry();
  const saver = new Saver(registry, files, new Log(join(home, "log")));
  const pane = registry.addPane(registry.addWorkspace("w"), home);
  await saver.resume();

  saver.keepAwhile(pane);
  registry.removePane(pane);
  let closed = false;
  const closing = saver.close().then(() => {
    closed = true;
  });
  while (!closed) {
    saver.liveChanged();
    saver.sessionChanged();
    await new Promise(setImmediate);
  }
  await closing;
  await saver.saved();
  expect(readFileSync(files.session, "utf8")).toContain(pane.id);
});
