import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { createReporter, neverThrow, trackActivity } from "../src/plugin/index.js";
import runtime from "../src/plugin/index.ts?bundle";

let env = {};
beforeEach(() => {
  const dir = mkdtempSync(join(tmpdir(), "nagi-"));
  env = { NAGI_ENV: "1", NAGI_PANE_ID: "w1:p1", NAGI_SOCKET_PATH: join(dir, "s") };
  return () => rmSync(dir, { recursive: true });
});

/** Takes one request per connection. With `null` it never replies. */
async function listen(reply = '{"id":"","result":{"type":"ok"}}\n') {
  const requests = [];
  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", (line) => {
      requests.push(JSON.parse(line));
      if (reply) socket.end(reply);
    });
  });
  await once(server.listen(env.NAGI_SOCKET_PATH), "listening");
  onTestFinished(() => void server.close());
  const said = () =>
    requests.map(({ method, params }) => params.state ?? params.agent_session_id ?? method);
  return { requests, said };
}

describe("the reporter", () => {
  it.each(["NAGI_ENV", "NAGI_PANE_ID", "NAGI_SOCKET_PATH"])("is absent without %s", (name) => {
    expect(createReporter({ agent: "acme", env: { ...env, [name]: "" } })).toBeUndefined();
  });

  it("is absent outside a pane, unless the user has Nagi watch there", async () => {
    const HOME = dirname(env.NAGI_SOCKET_PATH);
    const folder = join(HOME, ".local/state/nagi/outside");
    expect(createReporter({ agent: "acme", env: { HOME } })).toBeUndefined();
    mkdirSync(folder, { recursive: true });
    expect(createReporter({ agent: "acme", env: { HOME, NAGI_ENV: "1" } })).toBeUndefined();
    expect(createReporter({ agent: "acme", env: { HOME, XDG_STATE_HOME: HOME } })).toBeUndefined();

    // The server comes later.
    createReporter({ agent: "acme", env: { HOME } }).state("blocked");
    const { requests } = await listen();
    writeFileSync(join(folder, ".watcher"), `1 2\n${env.NAGI_SOCKET_PATH}\n`);
    await expect
      .poll(() => requests)
      .toMatchObject([{ params: { pane_id: `pid:${process.pid}`, state: "blocked" } }]);
  });

  it("sends in order, skips repeats, and puts the session on each state", async () => {
    const { requests, said } = await listen();
    const reporter = createReporter({ agent: "acme", env });
    reporter.session({ id: "one", path: "/one" }, "startup");
    for (const state of ["working", "working", "blocked", "idle"]) reporter.state(state);
    await reporter.release();

    await expect.poll(said).toEqual(["one", "working", "blocked", "idle", "pane.release_agent"]);
    expect(requests[0].params.session_start_source).toBe("startup");
    expect(requests[1].params).toMatchObject({
      pane_id: "w1:p1",
      source: "nagi:acme",
      agent: "acme",
      agent_session_id: "one",
      agent_session_path: "/one",
    });
  });

  it("names its own process first, then its parents", async () => {
    const { requests } = await listen();
    createReporter({ agent: "acme", env }).state("idle");
    await expect.poll(() => requests.length).toBe(1);
    const [own, parent] = requests[0].params.ancestors;
    expect([own.pid, parent.pid]).toEqual([process.pid, process.ppid]);
    expect(Object.keys(own)).toEqual(existsSync("/proc") ? ["pid", "pgid", "name"] : ["pid"]);
  });

  it("counts on after a module reload, even with the clock set back", async () => {
    const { requests } = await listen();
    createReporter({ agent: "acme", env }).state("working");
    await expect.poll(() => requests.length).toBe(1);
    vi.resetModules();
    const reloaded = await import("../src/plugin/index.js");
    const clock = vi.spyOn(Date, "now").mockReturnValue(0);
    reloaded.createReporter({ agent: "acme", env }).state("idle");
    clock.mockRestore();
    await expect.poll(() => requests.length).toBe(2);
    expect(requests[1].params.seq).toBe(requests[0].params.seq + 1);
  });

  it("catches a returning server up on the newest session and turn only", async () => {
    const reporter = createReporter({ agent: "acme", env });
    for (let turn = 1; turn <= 1000; turn++) {
      reporter.session({ id: `session-${turn}` }, "new");
      for (const state of ["working", "blocked", "working", "idle"]) reporter.state(state);
    }
    await reporter.flush();
    const { said } = await listen();
    await expect.poll(said).toEqual(["session-1000", "working", "idle"]);
  });

  it("moves on when the server refuses a report", async () => {
    const { said } = await listen('{"id":"","error":{"code":"pane_not_found","message":""}}\n');
    const reporter = createReporter({ agent: "acme", env });
    reporter.state("working");
    reporter.state("idle");
    await expect.poll(said).toEqual(["working", "idle"]);
  });

  it("cuts a long message between characters", async () => {
    const { requests } = await listen();
    createReporter({ agent: "acme", env }).state("blocked", `a${"😀".repeat(1e6)}`);
    await expect.poll(() => requests[0]?.params.message).toBe(`a${"😀".repeat(99)}`);
  });

  it.each(["missing", "hung"])("lets the process end in silence with a %s server", async (kind) => {
    if (kind === "hung") await listen(null);
    const script = `${runtime}
      const reporter = createReporter({ agent: "acme" });
      reporter.state("working");
      await reporter.release();
      reporter.state("idle");`;
    const run = promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
      env,
    });
    expect(await run).toEqual({ stdout: "", stderr: "" });
  });
});

describe("activity", () => {
  function track() {
    const states = [];
    return { states, activity: trackActivity({ state: (state) => states.push(state) }) };
  }

  it("stays blocked until the last of several prompts is answered", () => {
    const { states, activity } = track();
    activity.start("turn");
    activity.ask("a");
    activity.ask("b");
    activity.answer("a");
    activity.answer("b");
    expect(states).toEqual(["working", "blocked", "blocked", "blocked", "working"]);
  });

  it("closes a task's own prompts with it, and no others", () => {
    const { states, activity } = track();
    activity.ask("approval", { task: "turn" });
    activity.ask("dialog");
    activity.finish("turn");
    activity.answer("dialog");
    expect(states).toEqual(["blocked", "blocked", "blocked", "idle"]);
  });
});

it("keeps a handler's error and result from the agent", () => {
  expect(neverThrow((event) => event.missing.field)({})).toBeUndefined();
  expect(neverThrow(() => ({ block: true }))()).toBeUndefined();
});
