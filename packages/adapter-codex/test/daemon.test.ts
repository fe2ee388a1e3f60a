import { once } from "node:events";
import { mkdirSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import { dirname } from "node:path";
import { scratchHome } from "@nagi/adapter-testkit";
import { expect, it, onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { daemon } from "../src/daemon.js";

const thread = (id, more) => ({
  id,
  cwd: "/shop",
  createdAt: 5,
  status: { type: "idle" },
  ...more,
});

async function listening() {
  const configDir = scratchHome().path("c");
  const path = `${configDir}/app-server-control/app-server-control.sock`;
  mkdirSync(dirname(path), { recursive: true });
  const server = createServer().listen(path);
  await once(server, "listening");
  const closer = new AbortController();
  onTestFinished(() => {
    closer.abort();
    server.close();
  });
  return { configDir, path, server, closer };
}

/** Follows a stand-in for the daemon that has these threads loaded. */
async function followed(threads) {
  const { configDir, path, server, closer } = await listening();
  utimesSync(path, 1, 1);
  const connected = once(new WebSocketServer({ server }), "connection");
  const [told, asked] = [[], []];
  const ended = daemon.follow({
    configDir,
    signal: closer.signal,
    onChange: (all) => told.push(all),
  });
  const [socket] = await connected;
  socket.on("message", (data) => {
    const { id, method, params } = JSON.parse(data);
    asked.push(method);
    const result = {
      data: threads.map((each) => each.id),
      thread: threads.find((each) => each.id === params?.threadId),
    };
    if (id) socket.send(JSON.stringify({ id, result }));
  });
  const tell = (method, params) => socket.send(JSON.stringify({ method, params }));
  const set = (threadId, status) => tell("thread/status/changed", { threadId, status });
  const shows = (expected) => expect.poll(() => told.at(-1)).toMatchObject(expected);
  return { told, asked, ended, socket, tell, set, shows };
}

it("gives the user's threads whole, and only reads", async () => {
  const threads = [thread("a"), thread("title", { ephemeral: true }), thread("b")];
  const { told, asked, shows } = await followed(threads);
  await shows([{ id: "a", cwd: "/shop", createdAt: 5000, state: "idle" }, { id: "b" }]);
  expect(told).toHaveLength(1);
  const reading = ["initialize", "initialized", "thread/loaded/list", "thread/read"];
  expect([...new Set(asked)]).toEqual(reading);
});

it("follows a turn, a subagent's approval, a failure and the thread's end", async () => {
  const { tell, set, shows } = await followed([thread("a")]);
  await shows([{ state: "idle" }]);
  set("a", { type: "active", activeFlags: [] });
  await shows([{ state: "working" }]);
  tell("thread/started", { thread: thread("child", { parentThreadId: "a" }) });
  set("child", { type: "active", activeFlags: ["waitingOnApproval"] });
  await shows([{ id: "a", state: "blocked", message: "approval needed" }]);
  set("child", { type: "active", activeFlags: ["somethingNew"] });
  await shows([{ state: "unknown" }]);
  tell("thread/closed", { threadId: "child" });
  set("a", { type: "systemError" });
  await shows([{ state: "idle" }]);
  set("a", { type: "notLoaded" });
  await shows([]);
});

it("hangs up on what it cannot read", async () => {
  const { socket, ended, shows } = await followed([]);
  await shows([]);
  socket.send("not json");
  await expect(ended).resolves.toBeUndefined();
});

it("fails where no daemon runs", async () => {
  const request = { configDir: scratchHome().path("c"), signal: AbortSignal.timeout(1000) };
  await expect(daemon.follow({ ...request, onChange: () => undefined })).rejects.toThrow("ENOENT");
});

it("leaves a daemon that has just started to Codex's own client", async () => {
  const { configDir, path, server, closer } = await listening();
  utimesSync(path, 1, Date.now() / 1000 + 60);
  let connections = 0;
  server.on("connection", (socket) => {
    connections++;
    socket.destroy();
  });
  await daemon.follow({ configDir, signal: closer.signal, onChange: () => undefined });
  expect(connections).toBe(0);
});
