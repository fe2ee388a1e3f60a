import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { systemClock } from "../src/support/clock.js";
import { openDropFolder } from "../src/tracking/drop-folder.js";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, lstatSync: vi.fn(fs.lstatSync) };
});

const events = {
  sessionId: ["session_id"],
  rules: ["work", "finish", "enter", "ask"].map((effect) => ({ on: [effect], does: [effect] })),
};
const HEAD = "nagi1 acme\0\0";
const tail = (effect) => `${JSON.stringify({ hook_event_name: effect })}\0end\0`;

function folder() {
  const root = mkdtempSync(join(tmpdir(), "nagi-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const dir = join(root, "drop");
  const states = [];
  const logged = [];
  return {
    dir,
    states,
    logged,
    write: (name, text) => appendFileSync(join(dir, name), text),
    open(answer = () => undefined) {
      const drops = openDropFolder({
        clock: systemClock,
        dir,
        adapters: () => [{ id: "acme", events }],
        onReport({ params }) {
          states.push(`${params.pane_id} ${params.state}`);
          return answer();
        },
        log: (message) => logged.push(message),
      });
      onTestFinished(() => drops.close());
      return drops;
    },
  };
}

it("is private, and is emptied as events arrive", async () => {
  const { dir, open, write, states } = folder();
  open();
  expect(statSync(dir).mode & 0o777).toBe(0o700);
  write("w1:p1.900", HEAD + tail("work"));
  write("w1:p1.901", HEAD + tail("finish"));
  await expect.poll(() => states).toEqual(["w1:p1 working", "w1:p1 idle"]);
  await expect.poll(() => readdirSync(dir)).toEqual([]);
});

it("catches up on what was dropped while no server ran", () => {
  const { dir, open, write, states } = folder();
  mkdirSync(dir);
  write("w1:p1.99", HEAD + tail("work"));
  write("w1:p1.100", HEAD + tail("ask"));
  open();
  expect(states).toEqual(["w1:p1 working", "w1:p1 blocked"]);
});

it("lets a hook that never finishes delay its own pane only, and only briefly", async () => {
  const { open, write, states } = folder();
  const drops = open();
  write("w1:p1.1", HEAD);
  write("w1:p1.2", HEAD + tail("ask"));
  write("w1:p2.3", HEAD + tail("work"));
  drops.drain();
  expect(states).toContain("w1:p2 working");
  await expect.poll(() => states).toContain("w1:p1 blocked");
});

it("keeps an event until the server has stored it, and hands it over once", async () => {
  const { dir, open, write, states } = folder();
  let stored: (value?: unknown) => void;
  const drops = open(
    () =>
      new Promise((resolve) => {
        stored = resolve;
      }),
  );
  write("w1:p1.1", HEAD + tail("work"));
  drops.drain();
  drops.drain();
  expect([states, readdirSync(dir)]).toEqual([["w1:p1 working"], ["w1:p1.1"]]);
  stored();
  await expect.poll(() => readdirSync(dir)).toEqual([]);
});

it("tells the next server that a subagent is running", async () => {
  const { dir, open, write, states } = folder();
  const first = open();
  write("w1:p1.1", HEAD + tail("enter"));
  await expect.poll(() => existsSync(join(dir, "w1:p1.1"))).toBe(false);
  first.close();
  write("w1:p1.2", HEAD + tail("finish"));
  open();
  expect(states).toEqual(["w1:p1 working", "w1:p1 working"]);
});

it("comes back after it was removed", async () => {
  const { dir, open, write, states } = folder();
  const drops = open();
  rmSync(dir, { recursive: true });
  drops.drain();
  write("w1:p1.1", HEAD + tail("work"));
  await expect.poll(() => states).toEqual(["w1:p1 working"]);
});

it("carries on past junk and a refused report", async () => {
  const { dir, open, write, states, logged } = folder();
  const drops = open(() => {
    throw new Error("pane w9:p9 not found");
  });
  mkdirSync(join(dir, "w1:p1.1"));
  write("w1:p1.2", `${HEAD}not json\0end\0`);
  write("w9:p9.3", HEAD + tail("work"));
  drops.drain();
  await expect.poll(() => readdirSync(dir)).toEqual([]);
  expect(states).toEqual(["w9:p9 working"]);
  expect(logged.join()).toContain("pane w9:p9 not found");
});

it("drops an event that grows past the limit just after its size was checked", async () => {
  const { dir, open, write, states, logged } = folder();
  open();
  const huge = JSON.stringify({ hook_event_name: "work", prompt: "x".repeat(65 * 1024 * 1024) });
  write("w1:p1.1", HEAD);
  vi.mocked(lstatSync).mockImplementationOnce((path) => {
    const before = statSync(path);
    write("w1:p1.1", `${huge}\0end\0`);
    return before;
  });
  await expect.poll(() => readdirSync(dir)).toEqual([]);
  expect([states, logged]).toEqual([[], [expect.stringContaining("over 64 MB")]]);
});
