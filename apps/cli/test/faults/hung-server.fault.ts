import { once } from "node:events";
import { connect } from "node:net";
import { describe, expect, test } from "vitest";
import { which } from "../harness.js";
import { Rig, until } from "./rig.js";

const node = (script) => (path) => [
  process.execPath,
  "--input-type=module",
  "-e",
  `import { readFileSync } from "node:fs";
   const plugin = await import("data:text/javascript;base64," + readFileSync(process.argv[1], "base64"));
   ${script}`,
  path,
];

/** Each plays an agent that opens the session `s`, works, and quits, awaiting every handler. */
const piLike = (api) =>
  node(`
    const handlers = [];
    plugin.default({ on: (...pair) => handlers.push(pair), ...${JSON.stringify(api)} });
    const sessionManager = { getSessionId: () => "s", getSessionFile: () => "/s" };
    const context = { mode: "tui", isIdle: () => true, sessionManager };
    for (const event of ["session_start", "agent_start", "agent_end", "session_shutdown"]) {
      for (const [name, handle] of handlers) if (name === event) await handle({ reason: "quit" }, context);
    }`);
const opencodeLike = node(`
  const hooks = await Object.values(plugin)[0]({});
  await hooks["chat.message"]?.({ sessionID: "s" }, {});
  for (const type of ["busy", "idle"]) {
    const properties = { sessionID: "s", status: { type } };
    await hooks.event?.({ event: { type: "session.status", properties } });
  }
  await hooks.dispose?.();`);
const HERMES = `
import importlib.util, sys, types
spec = importlib.util.spec_from_file_location("hermes_plugins.nagi", sys.argv[1])
plugin = importlib.util.module_from_spec(spec)
spec.loader.exec_module(plugin)
hooks = {}
plugin.register(types.SimpleNamespace(register_hook=hooks.__setitem__))
for name in ["on_session_start", "pre_llm_call", "post_llm_call", "on_session_end"]:
    hooks.get(name, dict)(session_id="s", platform="cli")`;
const shell = (path) => ["/bin/sh", path];
/** The event that makes a hook send the most reports. */
const EVENT = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s" });

const WAYS = [
  { way: "a hook by the drop folder", agent: "kimi", argv: shell },
  { way: "a hook by the socket", agent: "kimi", argv: shell, env: { NAGI_DROP_DIR: "" } },
  { way: "the Pi plugin", agent: "pi", argv: piLike({}) },
  { way: "the OMP plugin", agent: "omp", argv: piLike({ zod: {} }) },
  { way: "the OpenCode plugin", agent: "opencode", argv: opencodeLike },
  { way: "the Kilo plugin", agent: "kilo", argv: opencodeLike },
  {
    way: "the Hermes plugin",
    agent: "hermes",
    argv: (path) => [which("python3"), "-c", HERMES, path],
  },
];

async function fillBacklog(path) {
  for (;;) {
    const socket = connect(path);
    const accepted = await once(socket, "connect").then(Boolean, () => false);
    socket.destroy();
    if (!accepted) return;
  }
}

describe.each(WAYS)("$way", ({ agent, argv, env }) => {
  test("loses under a second to a hung server, which hears it on waking", async () => {
    const rig = new Rig({});
    const command = argv(await rig.install(agent));
    await rig.boot();
    const paneId = await rig.openPane();
    const time = async (more) => {
      const began = performance.now();
      const run = rig.spawn(command, { env: { ...rig.paneEnv(paneId), ...env, ...more } });
      run.child.stdin.on("error", () => undefined).end(EVENT);
      expect(await run.finished).toEqual({ code: 0, stdout: "", stderr: "" });
      return performance.now() - began;
    };
    // Against the same run with no server at all. A busy machine can spoil any one pair, so one
    // good pair is enough: a time-out that is too long spoils them all.
    const expectBrief = async () => {
      const absent = `${rig.home}/none`;
      let lost = Infinity;
      for (let pairs = 0; pairs < 30 && lost >= 1000; pairs++) {
        lost = (await time({})) - (await time({ NAGI_SOCKET_PATH: absent }));
      }
      expect(lost).toBeLessThan(1000);
    };

    rig.server.child.kill("SIGSTOP");
    await expectBrief();
    // After long enough, the system refuses connections and the folder takes no more events.
    await fillBacklog(rig.paths.socketPath);
    for (let pid = 0; pid < (agent === "kimi" ? 4096 : 0); pid++) rig.drop(`w9:p9.${pid}`, "x", {});
    await expectBrief();

    rig.server.child.kill("SIGCONT");
    await until(async () => expect((await rig.sessions())[paneId]).toMatch(/^\/?s$/));
  });
});
