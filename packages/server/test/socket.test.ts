import { once } from "node:events";
import { existsSync, linkSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { ERROR_CODES, methods } from "@nagi/protocol";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { Log } from "../src/support/log.js";
import { refusal, runningHost, scratchHost } from "./server-harness.js";

const line = (id, method, params = {}) => `${JSON.stringify({ id, method, params })}\n`;

function open(host) {
  const socket = connect(host.paths.socketPath).on("error", () => undefined);
  onTestFinished(() => socket.destroy());
  return socket;
}

/** Sends everything, closes the sending side, and reads to the end. */
async function exchange(host, text) {
  const chunks = await open(host).end(text).toArray();
  return Buffer.concat(chunks)
    .toString()
    .split("\n")
    .slice(0, -1)
    .map((each) => JSON.parse(each));
}

it("answers a client that half-closes, with or without a final newline", async () => {
  const host = await runningHost();
  const pong = { type: "pong", version: "1.2.3", protocol: 16, capabilities: null };
  expect(await exchange(host, line("a", "ping"))).toEqual([{ id: "a", result: pong }]);
  expect(await exchange(host, line("a", "ping").trim())).toEqual([{ id: "a", result: pong }]);
});

it("answers many requests in order, past bad and slow ones", async () => {
  const host = await runningHost();
  const pings = Array.from({ length: 5000 }, (_, index) => line(`p${index}`, "ping"));
  const answers = await exchange(
    host,
    [
      line("slow", "workspace.create"),
      "{nonsense\n",
      line("x", "no.such"),
      `${"x".repeat(1024 * 1024 + 1)}\n`,
      line("gone", "pane.get", { pane_id: "w9:p9" }),
      ...pings,
    ].join(""),
  );
  expect(
    answers.slice(0, 5).map(({ id, error, result }) => [id, error?.code ?? result.type]),
  ).toEqual([
    ["slow", "workspace_created"],
    ["", "invalid_request"],
    ["", "invalid_request"],
    ["", "request_too_large"],
    ["gone", "pane_not_found"],
  ]);
  expect(answers.slice(5).map(({ id }) => id)).toEqual(pings.map((_, index) => `p${index}`));
});

it("applies the last report of a client that leaves with answers unread", async () => {
  const host = await runningHost();
  const { pane_id } = (await host.call("workspace.create", { argv: ["cat"] })).root_pane;
  const report = (state) =>
    line("r", "pane.report_agent", { pane_id, source: "mine", agent: "mine", state });
  const socket = open(host).pause();
  socket.write(report("working"));
  await host.becomes(pane_id, { agent_status: "working" });
  socket.write(report("blocked"), () => socket.destroy());
  await host.becomes(pane_id, { agent_status: "blocked" });
});

const reports = (pane_id, count) =>
  Array.from({ length: count }, (_, index) =>
    line("r", "pane.report_agent", {
      pane_id,
      source: "s",
      agent: "a",
      state: "idle",
      message: `${index + 1}`,
    }),
  );

it("applies every report of a client that writes a few at a time, and leaves", async () => {
  const host = await runningHost();
  const pane_id = await host.shell();
  const socket = open(host).pause();
  await once(socket, "connect");
  for (const report of reports(pane_id, 20)) {
    socket.write(report);
    await new Promise(setImmediate);
  }
  socket.destroy();
  await host.becomes(pane_id, { message: "20" });
});

// These two need the socket buffers of Linux, which hold some 200 kB.
const onLinux = it.runIf(process.platform === "linux");

onLinux("applies every report of a client that writes 900 at once, and leaves", async () => {
  const host = await runningHost();
  const pane_id = await host.shell();
  const socket = open(host).pause();
  socket.write(reports(pane_id, 900).join(""), () => socket.destroy());
  await host.becomes(pane_id, { message: "900" });
});

onLinux("answers a client that reads only once it has written 4,000 reports", async () => {
  const host = await runningHost();
  const socket = open(host).pause();
  await once(socket.end(reports(await host.shell(), 4000).join("")), "finish");
  expect((await socket.toArray()).join("").match(/"ok"/g)).toHaveLength(4000);
});

it("applies the reports behind a slow request of a client that has left", async () => {
  const host = await runningHost();
  const pane_id = await host.shell({ argv: ["cat"] });
  const socket = open(host);
  const requests = [
    line("a", "ping"),
    line("slow", "pane.rename", { pane_id, label: "saved first" }),
    line("r", "pane.report_agent", { pane_id, source: "mine", agent: "mine", state: "blocked" }),
  ];
  socket.write(requests.join(""), () => socket.destroy());
  await host.becomes(pane_id, { agent_status: "blocked" });
});

it.each(["with", "after"])("drops a request sent %s a wait that is given up", async (when) => {
  const host = await runningHost();
  const pane_id = await host.shell({ argv: ["cat"] });
  const match_event = { event: "pane_agent_status_changed", pane_id, agent_status: "blocked" };
  const socket = open(host);
  const opening = line("a", "ping") + line("w", "events.wait", { match_event });
  if (when === "after") {
    socket.write(opening);
    await once(socket, "data");
  }
  const typing = line("t", "pane.send_text", { pane_id, text: "yes\r" });
  socket.write(when === "after" ? typing : opening + typing, () => socket.destroy());
  await once(socket, "close");
  await host.call("ping");
  await host.run(pane_id, "later");
  await host.shows(pane_id, "later");
  expect(await host.text(pane_id)).not.toContain("yes");
});

it("keeps every digit of a seq", async () => {
  const host = await runningHost();
  const pane = await host.shell();
  const report = (seq) =>
    `{"id":"a","method":"pane.report_agent","params":{"pane_id":"${pane}","source":"s","agent":"a","state":"idle","seq":${seq}}}\n`;
  const answers = await exchange(
    host,
    ["01", "02", "01"].map((n) => report(`18000000000000000${n}`)).join(""),
  );
  expect(answers.map(({ result }) => "ignored" in result)).toEqual([false, false, true]);
});

it("keeps a half-closed subscriber and waiter", async () => {
  const host = await runningHost();
  const pane_id = await host.shell();
  const match_event = { event: "pane_agent_status_changed", pane_id, agent_status: "blocked" };
  const waited = exchange(host, line("w", "events.wait", { match_event }));
  let heard = "";
  open(host)
    .end(line("s", "events.subscribe", { subscriptions: [{ type: "pane.agent_status_changed" }] }))
    .on("data", (chunk) => (heard += chunk));
  await expect.poll(() => heard).toContain("subscription_started");
  await host.report(pane_id, "hooked", "blocked");
  expect((await waited)[0].result.type).toBe("wait_matched");
  await expect.poll(() => heard).toContain('"agent_status":"blocked"');
});

it("drops clients that stall or never read, and serves the others", async () => {
  const host = await runningHost();
  const [silent, stalled, deaf] = [open(host), open(host), open(host)];
  stalled.write('{"id":');
  deaf.write(line("a", "server.info").repeat(50_000));
  expect((await host.call("ping")).type).toBe("pong");
  await Promise.all(
    [silent.resume(), stalled.resume(), deaf].map(
      (socket) => new Promise((closed) => socket.on("close", closed)),
    ),
  );
  expect((await host.call("ping")).type).toBe("pong");
});

it("answers every mangled request, and never with an internal error", async () => {
  const host = await runningHost();
  const pane = await host.shell({ argv: ["cat"] });
  // These would start programs, type into them, end the server or wait for ever.
  const excluded = /create|split|start|send|stop|close|attach|^events/;
  const names = Object.keys(methods).filter((name) => !excluded.test(name));
  const junk = fc.oneof(fc.string({ unit: "binary" }), fc.jsonValue({ maxDepth: 2 }));
  const or = (...values) => fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...values) }, junk);
  const params = fc.record({
    pane_id: or(pane),
    target: or(pane, "hooked"),
    workspace_id: or("w1"),
    source: or("nagi:hooked", "nagi:drawn", "custom:x", "visible"),
    agent: or("hooked", "drawn", "__proto__"),
    state: or("idle", "working"),
    seq: or(null, 1, 1e19),
    label: or("x"),
    title: or(null, "t"),
    tokens: or(null, { constructor: "v" }),
    ancestors: or(null, [{ pid: 0 }]),
    agent_session_id: or(null, "a", "b"),
  });
  const requests = fc.sample(fc.tuple(fc.constantFrom(...names), params, fc.nat(2000)), {
    seed: 7,
    numRuns: 1000,
  });
  const text = requests.map(
    ([name, each, cut]) =>
      `${line("f", name, each)
        .trim()
        .slice(0, cut + 1)}\n`,
  );
  const answers = await exchange(host, text.join(""));
  expect(answers).toHaveLength(requests.length);
  const codes = new Set(answers.flatMap(({ error }) => error?.code ?? []));
  expect(ERROR_CODES.filter((code) => code !== "internal_error")).toEqual(
    expect.arrayContaining([...codes]),
  );
  expect(answers.filter(({ result }) => result).length).toBeGreaterThan(200);
});

it("lets one of several servers that start at once have an owner-only socket", async () => {
  const host = scratchHost();
  const outcomes = await Promise.all([1, 2, 3].map(() => refusal(host.start())));
  expect(outcomes.sort()).toEqual(["accepted", "already_running", "already_running"]);
  expect(statSync(host.paths.socketPath).mode & 0o777).toBe(0o600);
  await host.call("server.stop");
  await host.server.closed;
  expect(existsSync(host.paths.socketPath)).toBe(false);
});

it("refuses to share a saved session with a server on another socket", async () => {
  const host = await runningHost();
  const env = { ...host.env, NAGI_SOCKET_PATH: join(host.home, "other.sock") };
  expect(await refusal(host.start({ env }))).toBe("session_in_use");
});

it("takes over a stale socket, but not a file", async () => {
  const host = scratchHost();
  const { socketPath } = host.paths;
  writeFileSync(socketPath, "mine");
  expect(await refusal(host.start())).toBe("cannot_listen");
  expect(readFileSync(socketPath, "utf8")).toBe("mine");

  const dead = createServer().listen(join(host.home, "dead"));
  await once(dead, "listening");
  linkSync(join(host.home, "dead"), join(host.home, "stale"));
  dead.close();
  renameSync(join(host.home, "stale"), socketPath);
  await host.start();
  expect((await host.call("ping")).type).toBe("pong");
});

it("names a socket path that is too long", async () => {
  const host = scratchHost();
  const env = { ...host.env, NAGI_SOCKET_PATH: join(host.home, "x".repeat(120)) };
  await expect(host.start({ env })).rejects.toThrow(/too long.*NAGI_SOCKET_PATH/);
});

it("keeps its log within two files of 1 MiB", () => {
  const file = join(scratchHost().home, "log");
  const log = new Log(file);
  for (let count = 0; count < 1500; count++) log.info("x".repeat(5000));
  expect(Math.max(statSync(file).size, statSync(`${file}.1`).size)).toBeLessThanOrEqual(2 ** 20);
});
