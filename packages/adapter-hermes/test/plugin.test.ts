import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { describeHarmlessPlugin, installPlugin, outline, scratchHome } from "@nagi/adapter-testkit";
import { listenForReports } from "@nagi/protocol";
import { expect, it, onTestFinished } from "vitest";
import hermes from "../src/index.js";

const HOST = fileURLToPath(new URL("host.py", import.meta.url));

/** Starts python3 on the installed plugin, in a pane with a recording socket. */
async function start({ env = {}, args = [] } = {}) {
  const received = [];
  const listener = await listenForReports((report) => received.push(report));
  const child = spawn("python3", [HOST, await installPlugin(hermes), ...args], {
    env: { ...scratchHome().env, ...listener.envFor("w1:p1"), ...env },
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  onTestFinished(() => {
    child.kill();
    return listener.close();
  });
  const output = Promise.all([text(child.stdout), text(child.stderr)]);
  const exited = once(child, "exit");
  const answers = createInterface(child.stdio[3])[Symbol.asyncIterator]();
  return {
    received,
    socketPath: listener.socketPath,
    async fire(call) {
      child.stdin.write(`${JSON.stringify(call)}\n`);
      return Number((await answers.next()).value);
    },
    async end() {
      child.stdin.end();
      return { exitCode: (await exited)[0], output: (await output).join("") };
    },
  };
}

async function run(calls, options = {}) {
  const { received, fire, end } = await start(options);
  const reports = [];
  for (const call of calls) {
    const before = received.length;
    const seq = await fire(call);
    if (!options.env) await expect.poll(() => received.length, { interval: 2 }).toBe(seq);
    reports.push(received.slice(before));
  }
  return { reports, ...(await end()) };
}

/** Each step is a hook call and what it must report. */
async function expectSteps(steps, options = {}) {
  const { reports, output } = await run(
    steps.map(([call]) => call),
    options,
  );
  expect(output).toBe("");
  expect(steps.map(([{ hook }], index) => [hook, outline(reports[index])])).toEqual(
    steps.map(([{ hook }, said]) => [hook, said]),
  );
}

const session_id = "20260225_143052_a1b2c3";
const bare = (hook, keywords = {}) => ({ hook, keywords });
const root = (hook, keywords = {}) => bare(hook, { session_id, platform: "cli", ...keywords });
const tool = (hook, tool_name) => bare(hook, { tool_name, session_id });
const approval = (hook, surface = "cli") =>
  bare(hook, { command: "rm -r build", session_key: "default", surface });
const prompted = [root("pre_llm_call"), "resume:b2c3 working"];
const ended = [root("on_session_end", { completed: true }), "idle"];
const turn = [prompted[0], ended[0]];

describeHarmlessPlugin((env) => run(turn, { env }));

it("follows a first turn with a tool, an approval and a retry", () =>
  expectSteps([
    [root("on_session_start"), "startup:b2c3"],
    [root("pre_llm_call", { turn_id: "1", parent_session_id: "" }), "working"],
    [root("pre_api_request"), ""],
    [tool("pre_tool_call", "terminal"), ""],
    [approval("pre_approval_request"), "blocked"],
    [approval("post_approval_response"), "working"],
    [tool("post_tool_call", "terminal"), ""],
    [root("api_request_error", { retry_count: 1 }), ""],
    [root("post_llm_call"), ""],
    ended,
  ]));

it("sends the session, source and ancestors with a state", async () => {
  const { reports } = await run([root("pre_llm_call", { platform: "tui" })]);
  const { params } = reports[0][1];
  expect(params).toMatchObject({ source: "nagi:hermes", agent_session_id: session_id });
  expect(params.ancestors[1].pid).toBe(process.pid);
});

it("is blocked from the first to the last hook of a question", () =>
  expectSteps([
    prompted,
    [tool("pre_tool_call", "clarify"), "blocked"],
    [root("on_human_input_request", { kind: "clarify", request_id: "a" }), ""],
    [root("on_human_input_resolved", { kind: "clarify", request_id: "a" }), ""],
    [tool("post_tool_call", "clarify"), "working"],
    [root("on_human_input_request", { kind: "sudo", request_id: "b" }), "blocked"],
    [root("on_human_input_resolved", { kind: "sudo", request_id: "b" }), "working"],
  ]));

it("counts parallel approvals, but not one that a model decides", () =>
  expectSteps([
    prompted,
    [approval("pre_approval_request", "smart"), ""],
    [approval("pre_approval_request"), "blocked"],
    [approval("pre_approval_request"), ""],
    [approval("post_approval_response", "smart"), ""],
    [approval("post_approval_response"), ""],
    [approval("post_approval_response"), "working"],
  ]));

it("stays idle when hooks trail an interrupt", () =>
  expectSteps([
    prompted,
    [approval("pre_approval_request"), "blocked"],
    [root("on_session_end", { interrupted: true }), "idle"],
    [approval("post_approval_response"), ""],
    [tool("post_tool_call", "terminal"), ""],
  ]));

it("follows the session through compression and /new", () =>
  expectSteps([
    prompted,
    [root("pre_api_request", { session_id: "x_0002" }), "compact:0002 working"],
    [root("on_session_finalize", { session_id: "x_0002" }), "idle"],
    [root("on_session_reset", { session_id: "x_0003" }), "new:0003 idle"],
  ]));

it("ignores a subagent, except for its approval", () => {
  const child = (call) => ({ ...call, thread: "child" });
  const keywords = { session_id: "child", platform: "subagent" };
  return expectSteps([
    prompted,
    [child(bare("on_session_start", keywords)), ""],
    [child(bare("pre_llm_call", { ...keywords, parent_session_id: session_id })), ""],
    [child(approval("pre_approval_request")), "blocked"],
    [child(approval("post_approval_response")), "working"],
    [child(bare("on_session_end", keywords)), ""],
    ended,
  ]);
});

it.each([
  ["turn", (hook, keywords) => root(hook, { ...keywords, turn_id: "review" })],
  [
    "turn, with a thread for each hook",
    (hook, keywords) => ({ ...root(hook, { ...keywords, turn_id: "review" }), thread: hook }),
  ],
  ["thread", (hook, keywords) => ({ ...root(hook, keywords), thread: "review" })],
])("tells a background review of the same session by its %s", (_, review) =>
  expectSteps([
    prompted,
    ended,
    [review("pre_llm_call", { parent_session_id: session_id }), ""],
    [review("pre_api_request"), ""],
    [root("pre_llm_call", { turn_id: "2" }), "working"],
    [review("on_session_end"), ""],
    [root("on_session_end", { turn_id: "2" }), "idle"],
  ]),
);

it("is silent in a Hermes that a tool starts", () => {
  const call = { ...root("pre_llm_call", { session_id: "nested" }), unobserved: true };
  return expectSteps([prompted, [{ hook: "(nested)", call }, ""], ended]);
});

it.each(["gateway run", "acp", "-p work --tui webapp"])("is silent in the shared `%s`", (args) =>
  expectSteps([[root("pre_llm_call"), ""]], { args: args.split(" ") }),
);

it("reports when a value is named like a shared command", () => {
  const flags = hermes.restore.flags.filter(({ takes }) => takes).flatMap(({ names }) => names);
  const args = [...flags.flatMap((flag) => [flag, "gateway"]), "chat", "dashboard"];
  return expectSteps([prompted], { args });
});

it("ends the turn at an interrupt in --tui, and at none on another platform", () =>
  expectSteps([
    prompted,
    [bare("agent_loop_stopped", { session_key: "other", platform: "telegram" }), ""],
    [approval("pre_approval_request"), "blocked"],
    [bare("agent_loop_stopped", { session_key: session_id, platform: "tui" }), "idle"],
  ]));

it("is silent for other platforms, and for missing keywords", () =>
  expectSteps([
    [root("pre_llm_call", { platform: "acp" }), ""],
    [approval("pre_approval_request"), ""],
    [bare("on_session_end"), ""],
  ]));

it("catches a returning server up on the session and the last turn", async () => {
  const { received, socketPath, fire } = await start();
  renameSync(socketPath, `${socketPath}~`);
  for (const call of [...turn, ...turn, ...turn]) await fire(call);
  renameSync(`${socketPath}~`, socketPath);
  await expect.poll(() => outline(received)).toMatch(/^resume:b2c3 (working idle ?)+$/);
});

it("reports outside a pane to the server that watches there", async () => {
  const state = scratchHome().path("state");
  mkdirSync(`${state}/nagi/outside`, { recursive: true });
  const env = { NAGI_ENV: undefined, NAGI_PANE_ID: undefined, XDG_STATE_HOME: state };
  const { received, socketPath, fire, end } = await start({ env });
  await fire(prompted[0]);
  writeFileSync(`${state}/nagi/outside/.watcher`, `1 2\n${socketPath}\n`);
  await expect.poll(() => outline(received)).toBe(prompted[1]);
  expect(received[0].params.pane_id).toBe(`pid:${received[0].params.ancestors[0].pid}`);
  expect(await end()).toEqual({ exitCode: 0, output: "" });
});
