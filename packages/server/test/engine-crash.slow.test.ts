import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { bundleTextForEsbuild } from "../../../tooling/bundle-text.js";
import { endTmuxPanes } from "../src/terminals/tmux/tmux-program.js";
import { inspector, parentsOf, scratchDirectory, startEngine } from "./engine-harness.js";

const root = fileURLToPath(new URL("..", import.meta.url));

const HOST = `
import { openEngine } from "./src/terminals/open-engine.js";
const { kind, home, commands } = JSON.parse(process.argv[2]);
const engine = await openEngine({ kind, directory: home + "/engine" });
await engine.start(new Proxy({}, { get: () => () => {} }));
const panes = [];
for (const argv of commands) {
  const identity = { paneId: "w1:p" + (panes.length + 1), workspaceId: "w1", env: process.env };
  panes.push(await engine.spawn({ ...identity, cwd: home, argv, thenShell: true }));
}
process.send(panes);
process.on("message", async (id) => process.send(await engine.terminal(id).read({ source: "recent" })));
`;

/** Runs an engine in a process of its own, which a test can kill or stop. */
async function startHost(kind, commands) {
  const home = scratchDirectory();
  const outfile = join(home, "host.mjs");
  symlinkSync(join(root, "node_modules"), join(home, "node_modules"));
  await build({
    stdin: { contents: HOST, resolveDir: root },
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    outfile,
    plugins: [bundleTextForEsbuild],
  });
  const env = { PATH: process.env.PATH, HOME: home, SHELL: "/bin/sh" };
  const host = fork(outfile, [JSON.stringify({ kind, home, commands })], { env, execArgv: [] });
  const exited = once(host, "exit");
  const kill = async () => {
    host.kill("SIGKILL");
    await exited;
  };
  onTestFinished(async () => {
    await kill();
    await endTmuxPanes({ directory: join(home, "engine") });
  });
  const [panes] = await once(host, "message");
  return { home, host, panes, kill };
}

async function programOf(pane, name) {
  const leader = async () => (await inspector.foreground(pane.pid))?.processes[0];
  await expect.poll(async () => (await leader())?.argv[0]).toBe(name);
  return (await leader()).pid;
}

test.each(["running", "stuck"])(
  "no pane of a %s keeper outlives a killed server",
  async (state) => {
    const { panes, kill } = await startHost("embedded", Array(3).fill(["sleep", "600"]));
    const programs = await Promise.all(panes.map((pane) => programOf(pane, "sleep")));
    const [keeper] = await parentsOf(panes[0].pid);
    if (state === "stuck") process.kill(keeper, "SIGSTOP");
    await kill();
    for (const pid of [keeper, ...programs, ...panes.map((pane) => pane.pid)]) {
      await expect.poll(() => inspector.state(pid)).toBe("gone");
    }
  },
);

test("tmux panes outlive a server that is killed during a flood, and are adopted", async () => {
  const { home, panes, kill } = await startHost("tmux", [["sleep", "600"], ["yes"]]);
  const program = await programOf(panes[0], "sleep");
  await programOf(panes[1], "yes");
  await kill();
  const next = await startEngine("tmux", { home });
  expect(next.adopted).toEqual(panes);
  expect(await inspector.state(program)).toBe("running");
  await expect.poll(() => next.events.output).toContain(panes[1].paneId);
});

/** Stops the server, and waits until its pane has printed far more than a terminal can hold. */
async function printWhileHung(kind, after = "") {
  const script = `until [ -e go ]; do sleep 0.05; done; seq 200000; ${after} : >done; exec cat`;
  const started = await startHost(kind, [["sh", "-c", script]]);
  started.host.kill("SIGSTOP");
  writeFileSync(join(started.home, "go"), "");
  await expect.poll(() => existsSync(join(started.home, "done"))).toBe(true);
  return started;
}

test.each(["embedded", "tmux"])(
  "under a hung server, a program in %s prints and has its queries answered, and nothing is lost",
  async (kind) => {
    const query = String.raw`stty -icanon -echo; printf '\033[5n'; echo "got $(head -c 4 | tail -c 3)";`;
    const { host, panes } = await printWhileHung(kind, query);
    host.kill("SIGCONT");
    const read = async () => {
      host.send(panes[0].paneId);
      return (await once(host, "message"))[0];
    };
    const lines = Array.from({ length: 78 }, (_, index) => 199_923 + index);
    await expect.poll(read).toContain(`${lines.join("\n")}\ngot [0n`);
  },
);

test("a hung server that is then killed leaves no tmux client behind", async () => {
  const { home, kill } = await printWhileHung("tmux");
  await kill();
  await startEngine("tmux", { home });
  const clients = ["-S", join(home, "engine/tmux.sock"), "list-clients", "-F", "client"];
  await expect.poll(() => execFileSync("tmux", clients).toString()).toBe("client\nclient\n");
});

test("a server that is killed with output unread does not hold up a program in tmux", async () => {
  const step = (name) => `until [ -e ${name} ]; do sleep 0.05; done; seq 200000; : >${name}.done`;
  const { home, host, kill } = await startHost("tmux", [
    ["sh", "-c", `${step("a")}; ${step("b")}`],
  ]);
  host.kill("SIGSTOP");
  writeFileSync(join(home, "a"), "");
  await expect.poll(() => existsSync(join(home, "a.done"))).toBe(true);

  await kill();
  writeFileSync(join(home, "b"), "");
  await expect.poll(() => existsSync(join(home, "b.done"))).toBe(true);
});

// A client that stayed would keep tmux from exiting, and every later server from starting.
test("a killed server takes along even the tmux clients that cannot notice its end", async () => {
  const { home, kill } = await startHost("tmux", [["sleep", "600"]]);
  const list = ["-S", join(home, "engine/tmux.sock"), "list-clients", "-F", "#{client_pid}"];
  const clients = execFileSync("tmux", list).toString().match(/\d+/g).map(Number);
  expect(clients).toHaveLength(2);
  for (const pid of clients) process.kill(pid, "SIGSTOP");
  await kill();
  for (const pid of clients) await expect.poll(() => inspector.state(pid)).toBe("gone");
});
