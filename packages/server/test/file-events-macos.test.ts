import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { systemClock } from "../src/support/clock.js";
import { StatusFiles } from "../src/terminals/status-files.js";
import { openDropFolder } from "../src/tracking/drop-folder.js";
import { scratchDirectory } from "./engine-harness.js";

// On macOS a watcher's events come late, in any order, or never. Here a test sends them itself.
const listeners = vi.hoisted(() => []);
vi.mock("node:fs", async (original) => ({
  ...(await original()),
  watch(...args) {
    listeners.push(args.at(-1));
    const watcher = { on: () => watcher, close: () => undefined };
    return watcher;
  },
}));

it("finds an exit status of which the watcher says nothing", async () => {
  const delivered = [];
  const files = new StatusFiles(scratchDirectory(), (...status) => delivered.push(status) > 0);
  onTestFinished(() => files.close());
  writeFileSync(files.prepare("w1:p1"), "3\n");
  await expect.poll(() => delivered).toEqual([["w1:p1", 3]]);
});

it("applies hook events in the order of their files, and not of the watcher's calls", async () => {
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "darwin" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
  const dir = join(scratchDirectory(), "drop");
  const rules = ["work", "ask"].map((effect) => ({ on: [effect], does: [effect] }));
  const states = [];
  const drops = openDropFolder({
    clock: systemClock,
    dir,
    adapters: () => [{ id: "acme", events: { sessionId: ["session_id"], rules } }],
    onReport: ({ params }) => states.push(params.state),
    log: () => undefined,
  });
  onTestFinished(drops.close);
  for (const [pid, effect] of ["work", "ask"].entries()) {
    appendFileSync(
      join(dir, `w1:p1.${pid}`),
      `nagi1 acme\0\0{"hook_event_name":"${effect}"}\0end\0`,
    );
  }
  for (const name of ["w1:p1.1", "w1:p1.0"]) listeners.at(-1)("rename", name);
  await expect.poll(() => states).toEqual(["working", "blocked"]);
});
