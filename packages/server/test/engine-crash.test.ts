import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { endTmuxPanes } from "../src/engine/tmux/tmux-program.js";
import { inspector, scratchDirectory, startEngine } from "./engine-harness.js";

const root = fileURLToPath(new URL("..", import.meta.url));

const HOST = `
import { openEngine } from "./src/engine/open-engine.js";
const { kind, home, commands } = JSON.parse(process.argv[2]);
const engine = await openEngine({ kind, directory: home + "/engine" });
await engine.start(new Proxy({}, { get: () => () => {} }));
const panes = [];
for (const argv of commands) {
  const identity = { paneId: "w1:p" + (panes.length + 1), workspaceId: "w1", env: process.env };
  panes.push(await engine.spawn({ ...identity, cwd: home, argv, thenShell: true }));
}
process.send(panes);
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

test("no embedded pane outlives a killed server", async () => {
  const { panes, kill } = await startHost("embedded", Array(3).fill(["sleep", "600"]));
  const programs = await Promise.all(panes.map((pane) => programOf(pane, "sleep")));
  await kill();
  for (const pid of [...programs, ...panes.map((pane) => pane.pid)]) {
    await expect.poll(() => inspector.state(pid)).toBe("gone");
  }
});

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

test("a hung server does not hold up a program in tmux", async () => {
  const script = "until [ -e go ]; do sleep 0.05; done; seq 200000; : >done";
  const { home, host, kill } = await startHost("tmux", [["sh", "-c", script]]);
  host.kill("SIGSTOP");
  writeFileSync(join(home, "go"), "");
  await expect.poll(() => existsSync(join(home, "done"))).toBe(true);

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
