// Takes the pictures in docs/images. `pnpm screenshots` runs it in a sandbox with three real agents.
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { NagiClient } from "@nagi/protocol/client";
import { driverFor } from "../drivers/index.js";
import { until } from "../scenario/until.js";
import { picture } from "./picture.js";
import { UserTerminal } from "./user-terminal.js";

const PREFIX = "\0";
/** Agents take keys that come close together for a paste, and draw for a moment after a change. */
const PAUSE_MS = 1500;

const [folder = "."] = process.argv.slice(2);
const client = new NagiClient({ timeoutMs: 60_000 });
const user = new UserTerminal(["nagi"], 104, 30);

async function press(keys: string, then: RegExp): Promise<void> {
  user.pty.write(keys);
  await until(`${then} on screen`, () => then.test(user.text));
}

async function take(name: string): Promise<void> {
  await sleep(PAUSE_MS);
  if (user.text.includes(dirname(homedir()))) throw new Error(`${name} shows the sandbox's path`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.png`), picture(user.screen));
}

async function reach(pane_id: string, status: string): Promise<void> {
  await until(`${pane_id} to be ${status}`, async () => {
    return (await client.request("pane.get", { pane_id })).pane.agent_status === status;
  });
}

/** Gets an agent to its prompt, gives it a title, and sends it a cue for the mock model. */
async function brief(pane_id: string, agent: string, title: string, cue: string): Promise<void> {
  const { command, controls } = driverFor(agent);
  if (controls === "headless") throw new Error(`${agent} has no terminal UI to show`);
  const shows = (pattern: RegExp): Promise<unknown> =>
    until(`${pattern} in ${agent}`, async () => {
      const { read } = await client.request("pane.read", { pane_id, source: "visible" });
      return pattern.test(read.text);
    });
  const send = async (text: string, keys: readonly string[]): Promise<void> => {
    await sleep(PAUSE_MS);
    await client.request("pane.send_input", { pane_id, text });
    await sleep(PAUSE_MS);
    await client.request("pane.send_keys", { pane_id, keys: [...keys] });
  };
  await send(`clear; ${command.join(" ")}`, ["enter"]);
  await until(`${agent} to be ready`, async () => {
    await sleep(PAUSE_MS);
    const { text } = (await client.request("pane.read", { pane_id, source: "visible" })).read;
    const dialog = controls.startup?.find((each) => each.shows.test(text));
    if (dialog) await send("", dialog.keys);
    return !dialog && controls.ready.test(text);
  });
  await send(`${title} (${cue})`, ["enter"]);
  await shows(new RegExp(cue));
  await client.request("pane.report_metadata", { pane_id, source: "user:title", title });
}

await press("", /Welcome/);
await press("i", /continue/);
await press("\r", /detach/);

const newPane = async (direction: "right" | "down", target_pane_id: string): Promise<string> =>
  (await client.request("pane.split", { direction, target_pane_id })).pane.pane_id;
const first = "w1:p1";
const second = await newPane("right", first);
const blog = await client.request("workspace.create", { cwd: join(homedir(), "blog") });
const third = blog.root_pane.pane_id;
await newPane("down", third);

await Promise.all([
  brief(first, "claude", "Store the orders", "mock-question"),
  brief(second, "codex", "Speed up the search", "mock-reply-held"),
  brief(third, "pi", "Fix the RSS feed", "mock-reply"),
]);
const tokens = { branch: "fast-search" };
await client.request("pane.report_metadata", { pane_id: second, source: "user:git", tokens });
await Promise.all([reach(first, "blocked"), reach(second, "working"), reach(third, "done")]);
await take("workspace");

// Zoomed, the pane has the whole width for its preview.
await press(`${PREFIX}z`, /zoomed/);
await press(`${PREFIX}a`, /WORKSPACE[\s\S]*Which database/);
await take("dashboard");
await press("s", /AUTHORITY/);
await take("settings");

await client.request("server.stop", {});
user.pty.kill();
