import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NagiClient, resolvePaths } from "@nagi/protocol";
import { expect, inject, it, onTestFinished } from "vitest";
import which from "which";
import { buildServer } from "../src/server.js";
import { scratchDirectory } from "./engine-harness.js";
import { memoryMachine } from "./memory-machine.js";

export const findOnPath = (name) => which.sync(name, { nothrow: true });
export const HAS_TMUX = spawnSync("tmux", ["-V"]).status === 0;
export const REAL_ENGINES = HAS_TMUX ? ["embedded", "tmux"] : ["embedded"];
/** The quick suite runs in memory what the slow one repeats with real terminals and real time. */
const IN_MEMORY = inject("quick") ?? false;
export const ENGINES = IN_MEMORY ? ["memory"] : REAL_ENGINES;
/** For a test that only real programs can play. */
export const itWithPrograms = it.skipIf(IN_MEMORY);

/** Records how it was started, then runs each line that it is sent. */
const STAND_IN = `#!/bin/sh
[ -e "$HOME/fail" ] && { echo "no such conversation"; exit 1; }
stty -echo
env >"$HOME/env-$NAGI_PANE_ID"
echo "$$|$PWD|$PROFILE_DIR|$*" >>"$HOME/starts-$NAGI_PANE_ID"
show() { printf '\\033[2J\\033[H%s\\n' "$1"; }
show "at rest"
while read -r line; do eval "$line"; done
`;

export function standInAdapter(id, { process: facts, ...overrides } = {}) {
  return {
    id,
    displayName: id,
    aliases: [`${id}-code`],
    version: 2,
    authority: "session",
    process: { executables: [id], ...facts },
    restore: {
      minimumVersion: 2,
      flags: [
        { effect: "neutral", takes: "name", names: ["--model"] },
        { effect: "widens", names: ["--yolo"] },
        { effect: "restricts", takes: "names", names: ["--deny"] },
        { effect: "either", takes: "path", names: ["--settings"] },
        { effect: "either", takes: "path", changesDirectory: true, names: ["--cd"] },
        { effect: "conversation", takes: "name", names: ["--resume"] },
      ],
      keepFlags: {},
      keepEnv: ["PROFILE_DIR"],
      endpointEnv: ["MODEL_URL"],
      credentialEnv: ["MODEL_KEY", "MODEL_TOKEN"],
      credentialsWith: { MODEL_URL: ["CLOUD_KEY"] },
      credentialsNamedIn: { file: "settings", pattern: "key in (\\w+)" },
      prefer: "id",
    },
    screen: [
      { id: "dialog", state: "blocked", contains: "allow it?", visible: true },
      { id: "spinner", state: "working", contains: "thinking", visible: true },
      { id: "command", state: "working", contains: "loading", settle: 2 },
      { id: "viewer", state: "idle", contains: "transcript", hold: true },
      { id: "stream", state: "idle", line: "^answer.*", settle: 2 },
      { id: "box", state: "idle", contains: "at rest", visible: true },
    ],
    status: async () => ({ state: "current", installedVersion: 2 }),
    detect: async ({ env }) => ({ found: true, configDir: env.HOME, configDirExists: true }),
    resumeCommand: (session) => [id, "--resume", session.id],
    ...overrides,
  };
}

export const ADAPTERS = [
  standInAdapter("drawn", {
    process: {
      switchSources: ["clear"],
      childMarkers: ["DRAWN_CHILD"],
      toolEnv: { PAGER: "cat" },
      paneEnv: { DRAWN_SOLO: "1" },
    },
  }),
  standInAdapter("hooked", { authority: "lifecycle" }),
  standInAdapter("shared", { process: { sharedDaemon: true } }),
];

/** A scratch home with the stand-in agents on its PATH, in which servers can come and go. */
export function scratchHost(engine = ENGINES[0]) {
  const home = scratchDirectory();
  const bin = join(home, "bin");
  mkdirSync(bin);
  for (const { id } of ADAPTERS) writeFileSync(join(bin, id), STAND_IN, { mode: 0o755 });
  const env = {
    HOME: home,
    PATH: `${bin}:${process.env.PATH}`,
    SHELL: "/bin/sh",
    PS1: "ready> ",
    LANG: "C.UTF-8",
  };
  const paths = resolvePaths({ env });
  mkdirSync(paths.configDir, { recursive: true });
  const client = new NagiClient({ socketPath: paths.socketPath, timeoutMs: 30_000 });
  const call = (method, params = {}) => client.request(method, params);
  const ids = ADAPTERS.map(({ id }) => id);
  const noteStart = (paneId, { pid, cwd, args }) =>
    appendFileSync(join(home, `starts-${paneId}`), `${pid}|${cwd}||${args}\n`);
  const machine = engine === "memory" ? memoryMachine(ids, noteStart) : undefined;

  const host = {
    home,
    env,
    paths,
    client,
    call,
    server: undefined,
    configure: (text = "") =>
      writeFileSync(
        paths.configFile,
        `${text}\n[server]\nengine = "${machine ? "embedded" : engine}"\n`,
      ),
    async start(options = {}) {
      const server = await buildServer(
        { adapters: ADAPTERS, version: "1.2.3", env, ...options },
        machine,
      );
      void machine?.runUntil(server.closed);
      onTestFinished(() => server.stop());
      host.server = server;
      return server;
    },
    async restart(options) {
      await host.server.stop();
      return host.start(options);
    },
    directory(name) {
      mkdirSync(join(home, name), { recursive: true });
      return join(home, name);
    },
    shell: async (params) => (await call("workspace.create", params)).root_pane.pane_id,
    run: (pane_id, text) => call("pane.send_input", { pane_id, text, keys: ["enter"] }),
    pane: async (pane_id) => (await call("pane.get", { pane_id })).pane,
    text: async (pane_id) =>
      (await call("pane.read", { pane_id, source: "recent_unwrapped" })).read.text,
    shows: (paneId, expected) => expect.poll(() => host.text(paneId)).toMatch(expected),
    becomes: (paneId, fields) => expect.poll(() => host.pane(paneId)).toMatchObject(fields),
    saved: () => JSON.parse(readFileSync(paths.sessionFile, "utf8")),
    /** Each start of a stand-in in this pane, oldest first. */
    starts(paneId) {
      const file = join(home, `starts-${paneId}`);
      const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
      return lines.map((line) => {
        const [pid, cwd, profile, args] = line.split("|");
        return { pid: Number(pid), cwd, profile, args };
      });
    },
    /** The environment of the last stand-in that started in this pane. */
    variables(paneId) {
      const lines = readFileSync(join(home, `env-${paneId}`), "utf8").split("\n");
      return Object.fromEntries(lines.map((line) => line.split(/=(.*)/, 2)));
    },
    /** Puts a shell script on the PATH. */
    program: (name, script) =>
      writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 }),
    /** Types a command that starts a stand-in into a new shell, and waits until it is detected. */
    async agent(command, params) {
      const paneId = await host.shell(params);
      await host.run(paneId, command);
      await host.becomes(paneId, { agent_status: "idle" });
      return { paneId, pid: host.starts(paneId)[0].pid };
    },
    report: (pane_id, agent, state, more) =>
      call("pane.report_agent", { pane_id, source: `nagi:${agent}`, agent, state, ...more }),
    session: (pane_id, agent, agent_session_id, more) =>
      call("pane.report_agent_session", {
        pane_id,
        source: `nagi:${agent}`,
        agent,
        agent_session_id,
        ...more,
      }),
    /** The events of a subscription, as a list that grows. */
    async follow(...subscriptions) {
      const connection = await client.subscribe(subscriptions);
      onTestFinished(() => connection.close());
      const events = [];
      void (async () => {
        for await (const event of connection) events.push(event);
      })().catch(() => undefined);
      return events;
    },
  };
  host.configure();
  return host;
}

export async function runningHost(engine) {
  const host = scratchHost(engine);
  await host.start();
  return host;
}

/** Starts the stand-in `drawn`, by a typed line or by a request, and gives it the session `s1`. */
export async function startWithSession(host, command, params) {
  const paneId = await host.shell(typeof command === "string" ? params : { ...command, ...params });
  if (typeof command === "string") await host.run(paneId, command);
  await expect.poll(() => host.starts(paneId)).toHaveLength(1);
  await host.becomes(paneId, { agent: "drawn" });
  await host.session(paneId, "drawn", "s1");
  return paneId;
}

/** Restarts the server, and gives the pane's next start of a stand-in. */
export async function resumed(host, paneId, options) {
  const before = host.starts(paneId).length;
  await host.restart(options);
  await expect.poll(() => host.starts(paneId)).toHaveLength(before + 1);
  return host.starts(paneId).at(-1);
}

/** Restarts the server, sees that the pane's resume is held, and gives what the pane says. */
export async function held(host, paneId, options) {
  const before = host.starts(paneId).length;
  await host.restart(options);
  await host.shows(paneId, /Did not resume.*To resume anyway/s);
  expect(await host.pane(paneId)).toMatchObject({
    resumable: false,
    agent_session: { value: "s1" },
  });
  expect(host.starts(paneId)).toHaveLength(before);
  return host.text(paneId);
}

export const refusal = (promise) =>
  promise.then(
    () => "accepted",
    (error) => error.code,
  );
