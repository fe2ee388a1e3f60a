import { join } from "node:path";
import { expect, it } from "vitest";
import { examine } from "../src/outside/examine.js";
import { isHeadless } from "../src/outside/headless.js";
import { Scanner } from "../src/outside/scanner.js";
import { ProcessInspector } from "../src/process/inspector.js";
import { standInAdapter } from "./server-harness.js";

const HOME = "/home/me";
const adapter = standInAdapter("drawn", { process: { headless: ["-p", "exec"] } });

/** A process table in memory, which notes all that is read of a process beyond its environment. */
function machine() {
  const processes = new Map();
  const read = [];
  const get = (pid) => {
    read.push(pid);
    return processes.get(pid);
  };
  const inspector = new ProcessInspector({
    table: async () => ({
      row: (pid) => processes.get(pid),
      children: (pid) => [...processes.values()].filter(({ parentPid }) => parentPid === pid),
      program: async (pid) => ({ argv: get(pid).argv }),
    }),
    row: async (pid) => get(pid),
    environment: async (pid) =>
      Object.entries(processes.get(pid)?.env ?? {}).map((entry) => entry.join("=")),
    startTime: async (pid) => get(pid)?.started,
    linux: {
      pids: () => [...processes.keys()],
      isOwn: (pid) => !processes.get(pid)?.otherUser,
      outputOf: (pid) => get(pid).output,
    },
  });
  const paths = { stateDir: join(HOME, ".local/state/nagi") };
  const from = { inspector, paths, adapters: () => [adapter], isPaneRoot: (pid) => pid === 7 };
  function run(pid, command, more = {}) {
    const argv = command.split(" ");
    const ids = { pid, parentPid: 1, pgid: pid, foregroundPgid: pid, session: `${pid}` };
    const rest = { state: "running", started: "1", output: "/dev/pts/1", env: { HOME } };
    processes.set(pid, { ...ids, ...rest, comm: argv[0], argv, ...more });
  }
  return { run, read, examine: (pid) => examine(from, pid), scanner: new Scanner(from) };
}

it.each([
  ["has another home", { env: { HOME: "/home/other", TMUX: "/tmp/s,1,0" } }, "do not lead"],
  ["has another state folder", { env: { HOME, XDG_STATE_HOME: "/elsewhere" } }, "do not lead"],
  ["has no HOME", { env: {} }, "no HOME"],
  ["has a relative HOME", { env: { HOME: "me" } }, "no HOME"],
  ["is in a pane of some Nagi", { env: { HOME, NAGI_PANE_ID: "w1:p1" } }, "Nagi pane"],
  ["is another user's", { otherUser: true }, "no process of this user"],
])("reads nothing more of an agent that %s", async (_, facts, reason) => {
  const { run, read, examine, scanner } = machine();
  run(10, "drawn", facts);
  expect(await examine(10)).toEqual({ reason: expect.stringContaining(reason) });
  for (let scans = 0; scans < 10; scans++) expect(await scanner.scan()).toEqual([]);
  expect(read).toEqual([]);
});

it("finds an agent whose variables lead to the same state folder", async () => {
  const { run, examine } = machine();
  run(10, "drawn", { env: { HOME: "/other", XDG_STATE_HOME: `${HOME}/.local/state/` } });
  expect(await examine(10)).toMatchObject({ agent: "drawn", pid: 10, tmux: undefined });
});

it("takes a tmux socket only from an agent that runs in a pane of that tmux", async () => {
  const { run, examine } = machine();
  const env = { HOME, TMUX: "/tmp/a,b/s,5,0", TMUX_PANE: "%3" };
  run(10, "drawn", { env, parentPid: 5 });
  run(11, "drawn", { env, parentPid: 6 });
  expect((await examine(10)).tmux).toMatchObject({ socket: "/tmp/a,b/s", pane: "%3", panePid: 10 });
  expect(await examine(11)).toMatchObject({ pid: 11, tmux: undefined });
});

it.each([
  ["drawn -p hello", {}, "headless"],
  ["drawn", { foregroundPgid: -1 }, "no terminal"],
  ["drawn", { output: "pipe:[1]" }, "does not print to a terminal"],
  ["drawn", { foregroundPgid: 99 }, "background"],
  ["drawn", { parentPid: 5 }, "pid 5 started it"],
  ["drawn", { parentPid: 7 }, "runs in a Nagi pane"],
  ["vim", {}, "no agent"],
])("gives no row to `%s` with %o", async (command, facts, reason) => {
  const { run, examine } = machine();
  run(5, "drawn");
  run(7, "sh");
  run(10, command, facts);
  expect((await examine(10)).reason).toContain(reason);
});

it("does not look at a parent that belongs elsewhere", async () => {
  const { run, read, examine } = machine();
  run(5, "drawn", { env: { HOME: "/home/other" } });
  run(10, "drawn", { parentPid: 5 });
  expect(await examine(10)).toMatchObject({ pid: 10 });
  expect(read).not.toContain(5);
});

it("gives another id to a later agent with the same pid", async () => {
  const { run, examine } = machine();
  run(10, "drawn");
  const [first, again] = [await examine(10), await examine(10)];
  run(10, "drawn", { started: "2" });
  expect(again.id).toBe(first.id);
  expect((await examine(10)).id).not.toBe(first.id);
});

it("reads a bounded part of a thousand old processes, and still finds one that becomes an agent", async () => {
  const { run, read, scanner } = machine();
  for (let pid = 100; pid < 1100; pid++) run(pid, "sh");
  for (let scans = 0; scans < 5; scans++) await scanner.scan();
  read.length = 0;
  await scanner.scan();
  expect(read).toHaveLength(25);

  run(600, "drawn");
  const found = [];
  for (let scans = 0; scans < 40; scans++) found.push(...(await scanner.scan()));
  expect(found).toMatchObject([{ pid: 600 }]);
});

it.each([
  ["exec fix it", true],
  ["--model m exec", true],
  ["--model m -p", true],
  ["--version", true],
  ["", false],
  ["--model exec", false],
  ["please exec this", false],
  ["-- -p", false],
])("takes the arguments `%s` for a headless run: %s", (args, expected) => {
  expect(isHeadless(args.split(" ").filter(Boolean), adapter)).toBe(expected);
});
