// The limits of docs/limits.md and of the protocol's README that no other file reaches.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Duplex } from "node:stream";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Host } from "../src/hosts/host.js";
import { applyMetadata, NO_METADATA, visibleMetadata } from "../src/model/metadata.js";
import { maySave } from "../src/model/secrets.js";
import { ClientConnection } from "../src/socket/client-connection.js";
import { CommandQueue } from "../src/subscribers/notification-commands.js";
import { scratchDirectory } from "./engine-harness.js";
import { manualClock, settled } from "./manual-clock.js";
import { playedAgent, restingAgent } from "./played-agent.js";
import { runningHost } from "./server-harness.js";
import { model } from "./state-harness.js";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe("agent.ask", () => {
  it("waits 40 s for a new agent's prompt box", async () => {
    const played = await playedAgent();
    await played.start();
    await played.show("a banner");
    const call = await played.ask("one");
    await played.clock.advance(39_000);
    expect(call.result).toBeUndefined();
    await played.clock.advance(2000);
    expect(call.result).toMatchObject({ outcome: "blocked", sent: false });
  });

  it("waits 20 s for the turn to begin", async () => {
    const played = await restingAgent();
    const call = await played.ask("one");
    await played.clock.advance(19_000);
    expect(call.result).toBeUndefined();
    await played.clock.advance(2000);
    expect(call.result).toMatchObject({ outcome: "failed", sent: true });
  });
});

describe("a pane", () => {
  it("cuts a label to 80 characters, and a message and its notification to 200", async () => {
    const host = await runningHost("memory");
    const pane_id = await host.shell();
    const events = await host.follow({ type: "pane.notification" });
    await host.call("pane.rename", { pane_id, label: "l".repeat(81) });
    await host.report(pane_id, "hooked", "blocked", { message: "m".repeat(201) });
    await host.becomes(pane_id, { label: "l".repeat(80), message: "m".repeat(200) });
    await expect.poll(() => events[0]?.data.body.length).toBe(200);
  });

  it("remembers the last 20 reported turns", () => {
    const pane = model();
    for (let n = 0; n < 21; n++) pane.report("hooked", "idle", { turn: { id: `t${n}` } });
    expect(pane.state.reportedTurns.map(({ id }) => id)).toEqual(many(20, (n) => `t${n + 1}`));
  });

  it.each([
    [64, true],
    [65, false],
  ])("after %d sources, knows the first one's seq: %s", (count, knows) => {
    const pane = model();
    const report = (n) => pane.report("bot", "idle", { source: `custom:${n}`, seq: 1n });
    many(count, report);
    expect(report(0) !== undefined).toBe(knows);
  });

  it.each([
    [64, "first"],
    [65, undefined],
  ])("after %d sources of metadata, has the title %s", (count, title) => {
    const reports = many(count, (n) =>
      n === 0 ? { source: "s", title: "first" } : { source: `s${n}`, display_agent: "x" },
    );
    const metadata = reports.reduce((all, report) => applyMetadata(all, report, 0), NO_METADATA);
    expect(visibleMetadata(metadata, "a", []).title).toBe(title);
  });

  it("takes a session's path of up to 4,096 bytes", () => {
    const stored = (bytes) => {
      const pane = model();
      pane.conversation("filed", undefined, { conversationPath: "/".padEnd(bytes, "x") });
      return pane.state.conversation?.path?.length;
    };
    expect([stored(4096), stored(4097)]).toEqual([4096, undefined]);
  });
});

it("saves a flag's or variable's value of up to 4,096 characters", () => {
  expect([4096, 4097].map((length) => maySave("x".repeat(length)))).toEqual([true, false]);
});

it("runs 4 notification commands at once for 10 s each, and lets 500 wait", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const [queue, faults] = [new CommandQueue(), []];
  const add = (...argv) => queue.add({ argv, env: {}, ended: (fault) => faults.push(fault) });
  many(4, () => add("/bin/sleep", "60"));
  // No system takes a NUL, so these fail without a process.
  many(501, () => add("\0"));
  vi.advanceTimersByTime(9999);
  await settled();
  expect(faults).toEqual([expect.stringContaining("was skipped")]);
  vi.advanceTimersByTime(1);
  await settled();
  expect(faults.filter((fault) => fault === "was ended after 10 s")).toHaveLength(4);
  expect(faults).toHaveLength(505);
});

describe("a client", () => {
  /** @param reads Whether it takes what the server writes. */
  async function client(sends, reads = true) {
    const socket = new Duplex({ read() {}, write: (_data, _encoding, done) => reads && done() });
    Object.assign(socket, { destroySoon: () => socket.destroy() });
    const clock = manualClock();
    const responder = { respond: async () => ({ type: "ok" }) };
    const connection = new ClientConnection(socket as never, responder as never, clock);
    socket.push(sends);
    await settled();
    return {
      leavesUnread: (bytes) => connection.send({ data: "x".repeat(bytes) } as never),
      async lasts(ms) {
        await clock.advance(ms);
        connection.checkHealth();
        return !socket.destroyed;
      },
    };
  }
  const PING = '{"id":"a","method":"ping","params":{}}\n';

  it.each([
    ["half a request", '{"id":', 5000],
    ["silence after a request", PING, 60_000],
  ])("is dropped for %s", async (_, sends, ms) => {
    const { lasts } = await client(sends);
    expect([await lasts(ms), await lasts(1)]).toEqual([true, false]);
  });

  it("may leave output unread for 5 s", async () => {
    const { lasts, leavesUnread } = await client(PING, false);
    leavesUnread(2 ** 20);
    expect([await lasts(5000), await lasts(1)]).toEqual([true, false]);
  });

  it("may leave 16 MiB unread", async () => {
    const { lasts, leavesUnread } = await client(PING, false);
    leavesUnread(16 * 2 ** 20 - 1000);
    expect(await lasts(0)).toBe(true);
    leavesUnread(1000);
    expect(await lasts(0)).toBe(false);
  });
});

describe("a host", () => {
  /** Greets, and answers each method with the lines that a file has for it. */
  const PLAYED_PIPE = `const answers = require(process.argv[1]);
    console.log("nagi-pipe 1");
    require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const [, channel, request] = /^(\\d+) (.*)/.exec(line) ?? [];
      for (const answer of request ? answers[JSON.parse(request).method] : [])
        console.log(channel, JSON.stringify(answer));
    });`;

  /** A host that lists this many agents, then notifies this often, then closes the first agent. */
  async function playedHost({ agents, notifications = 0 }) {
    const real = await runningHost("memory");
    const pane = { ...(await real.pane(await real.shell())), name: "a" };
    const answer = (result) => ({ id: "a", result });
    const about = { pane_id: "w1:p0", workspace_id: "w1" };
    const event = (type, more = {}) => ({ event: type, data: { type, ...about, ...more } });
    const notice = { agent_status: "done", title: "t", body: "", bell: true, terminal: true };
    const panes = many(agents, (n) => ({ ...pane, pane_id: `w1:p${n}` }));
    const answers = {
      ping: [answer(await real.call("ping"))],
      "server.info": [answer(await real.call("server.info"))],
      "events.subscribe": [answer({ type: "subscription_started" })],
      "pane.list": [
        answer({ type: "pane_list", panes }),
        ...many(notifications, () => event("pane_notification", notice)),
        event("pane_closed"),
      ],
    };
    const file = join(scratchDirectory(), "answers.json");
    writeFileSync(file, JSON.stringify(answers));
    const heard = [];
    const host = new Host("far", [process.execPath, "-e", PLAYED_PIPE, file], {
      env: () => ({}),
      isThisServer: () => false,
      changed: () => undefined,
      notified: (notification) => heard.push(notification),
    });
    onTestFinished(() => host.close());
    await host.attempted();
    return { host, heard };
  }

  it("may have 500 agents, and notify 30 times in a minute", async () => {
    const { host, heard } = await playedHost({ agents: 500, notifications: 31 });
    await expect.poll(() => host.info.agents.length).toBe(499);
    expect(heard).toHaveLength(30);
  });

  it("has no rows with more agents, and says why", async () => {
    const { host } = await playedHost({ agents: 501 });
    expect(host.info).toMatchObject({ agents: [], problem: expect.stringMatching(/than 500/) });
  });
});
