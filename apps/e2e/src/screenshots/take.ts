// Takes the pictures and the recording in docs/images. `pnpm screenshots` runs it in a sandbox with three real agents.
// It does only what a user would: it starts agents and prompts them, and reports nothing to Nagi.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { NagiClient } from "@nagi/protocol/client";
import { driverFor } from "../drivers/index.js";
import { STORY } from "../model/story.js";
import { until } from "../scenario/until.js";
import { UserTerminal } from "../user-terminal.js";
import { drawing, render } from "./picture.js";
import { Recording } from "./recording.js";

const PREFIX = "\0";
/** Agents take keys that come close together for a paste, and draw for a moment after a change. */
const PAUSE_MS = 1500;
const KEY_MS = 80;
/** How long the recording rests on a screen. */
const READING_MS = 3000;

const [folder = "."] = process.argv.slice(2);
const [shop, blog] = [join(homedir(), "shop"), join(homedir(), "blog")];
const client = new NagiClient({ timeoutMs: 120_000 });

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, encoding: "utf8" });
}

for (const repo of [shop, blog]) {
  const author = ["-c", "user.name=Me", "-c", "user.email=me@example.com"];
  run(repo, "git", "init", "--initial-branch=main");
  run(repo, "git", ...author, "commit", "--allow-empty", "--message=Start");
}
const user = new UserTerminal(["bash", "--norc"], 104, 26, { env: { ...process.env, PS1: "$ " } });

async function press(keys: string, then: RegExp): Promise<void> {
  user.pty.write(keys);
  await until(`${then} on screen`, () => then.test(user.text)).catch((error: Error) => {
    throw new Error(`${error.message}:\n${user.text}`);
  });
}

async function typeCommand(command: string, then: RegExp): Promise<void> {
  for (const character of command) {
    user.pty.write(character);
    await sleep(KEY_MS);
  }
  await sleep(PAUSE_MS / 2);
  await press("\r", then);
}

async function take(name: string): Promise<void> {
  await sleep(PAUSE_MS);
  if (user.text.includes(dirname(homedir()))) throw new Error(`${name} shows the sandbox's path`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.png`), render(drawing(user.screen)).asPng());
}

/** Runs `nagi agent start`, and answers the dialogs that come before the agent's prompt box. */
async function start(name: string, agent: string, ...options: string[]): Promise<void> {
  const { command, controls } = driverFor(agent);
  if (controls === "headless") throw new Error(`${agent} has no terminal UI to show`);
  run(shop, "nagi", "agent", "start", name, ...options, "--", ...command);
  const { pane_id } = (await client.request("agent.get", { target: name })).agent;
  await until(`${name} to be ready`, async () => {
    await sleep(PAUSE_MS);
    const { read } = await client.request("pane.read", { pane_id, source: "visible" });
    const { pane } = await client.request("pane.get", { pane_id });
    const dialog = controls.startup?.find((each) => each.shows.test(read.text));
    if (dialog) await client.request("pane.send_keys", { pane_id, keys: [...dialog.keys] });
    return pane.agent_status === "idle" || pane.agent_status === "done";
  });
}

async function prompt(name: keyof typeof STORY, status: string): Promise<void> {
  await client.request("agent.ask", { target: name, text: STORY[name].prompt, wait: false });
  await reaches(name, status);
}

async function reaches(name: string, status: string): Promise<void> {
  await until(`${name} to be ${status}`, async () => {
    return (await client.request("agent.get", { target: name })).agent.agent_status === status;
  });
}

await press("nagi\r", /Welcome/);
await press("i", /continue/);
await press("\r", /detach/);

await start("orders", "claude", "--workspace", "w1");
await client.request("pane.close", { pane_id: "w1:p1" });
await start("search", "codex", "--workspace", "w1", "--worktree", "search", "--focus");
const { workspace, root_pane } = await client.request("workspace.create", { cwd: blog });
await start("feed", "pi", "--workspace", workspace.workspace_id, "--cwd", blog);
await start("login", "claude", "--workspace", workspace.workspace_id, "--worktree", "login");
await client.request("pane.close", { pane_id: root_pane.pane_id });

await prompt("login", "done");
await prompt("search", "working");
await prompt("feed", "done");
await prompt("orders", "blocked");
await take("workspace");

const film = new Recording(user.screen, "Four agents run, and one is blocked");
await sleep(READING_MS);
film.caption = "Ctrl+Space, a: the inbox shows what it asks";
await press(`${PREFIX}a`, /NEEDS YOU[\s\S]*Which database/);
await take("dashboard");
await sleep(READING_MS);

film.caption = "i, 1: answer it from here";
await press("i", /decline/);
await sleep(READING_MS);
user.pty.write("1");
await reaches("orders", "done");
await sleep(READING_MS);

film.caption = "Stop Nagi, and its agents with it";
await press("q", /detach/);
await press(`${PREFIX}d`, /Detached/);
await press("clear\r", /^\$\s*$/);
await typeCommand("nagi server stop", /stop\n[\s\S]*\$/);
film.caption = "Start again: every conversation comes back";
await typeCommand("nagi", /4 resumed/);
await until("the agents to be back", async () => {
  const { agents } = await client.request("agent.list", {});
  return agents.filter(({ agent_status }) => agent_status === "idle").length === 4;
});
await sleep(READING_MS);
await press("/orders\r", /orders/);
await sleep(PAUSE_MS);
await press("\r", /Store the orders[\s\S]*detach/);
await sleep(READING_MS);
writeFileSync(join(folder, "run.gif"), film.finish());

await press(`${PREFIX}s`, /STATE FROM/);
await take("settings");

await client.request("server.stop", {});
user.pty.kill();
