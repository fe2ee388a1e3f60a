import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import fc from "fast-check";
import { expect, onTestFinished, vi } from "vitest";
import { CLI, Sandbox, type SandboxOptions } from "../harness.js";

const PROBE = new URL("../fixtures/server-probe.mjs", import.meta.url).href;

const SEED = Number(process.env.FAULT_SEED ?? 7);

export const sample = <Value>(arbitrary: fc.Arbitrary<Value>, numRuns: number) =>
  fc.sample(arbitrary, { seed: SEED, numRuns, unbiased: true });

/** Retries until `check` stops throwing. The limit only bounds a failure on a busy machine. */
export const until = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 120_000, interval: 15 });

/**
 * Stands in for an agent. It records each start, and whether its predecessor in the pane still
 * ran. With a `stubborn` file in the home it ignores the hang-up, and lasts as long as the home.
 */
const STAND_IN = `
[ -e "$HOME/stubborn" ] && trap '' HUP
log="$HOME/starts-$NAGI_PANE_ID" twice=
last=$(tail -n 1 "$log" 2>/dev/null)
[ -n "$last" ] && case $(ps -ww -o args= -p "\${last%%|*}") in *"$0"*) twice=twice ;; esac
echo "$$|$PPID|$twice|$PWD|$*" >>"$log"
while read -r line; do eval "$line"; done
while [ -e "$HOME/stubborn" ]; do sleep 0.2; done`;

/** A sandbox whose server is a child of the test, so that it can be killed at a chosen moment. */
export class Rig extends Sandbox {
  server;
  #answers;

  constructor(options: SandboxOptions, finished = onTestFinished) {
    super(options);
    for (const agent of ["claude", "kimi"]) this.program(agent, STAND_IN);
    finished(async () => {
      this.server?.child.kill("SIGCONT");
      // tmux would wait for ever for the output feed of a server that was killed.
      await this.stop().catch(() => undefined);
      await this.dispose();
    });
  }

  call = (method, params = {}) => this.client.request(method, params, { timeoutMs: 60_000 });

  /** Starts the built server, and does not wait for it. */
  launch(env = {}) {
    const node = [process.execPath, "--expose-gc", "--import", PROBE];
    this.server = this.spawn([...node, CLI, "server"], { env });
    this.#answers = createInterface(this.server.child.stdout);
    return this.server;
  }

  /** Starts the built server, and waits until its panes are back. */
  async boot(env = {}) {
    const { child, output } = this.launch(env);
    const ended = () => child.exitCode !== null || child.signalCode !== null;
    await until(() => expect(ended() || output.stderr.includes("is listening")).toBe(true));
    expect(ended(), output.stderr).toBe(false);
    return this.server;
  }

  async kill(signal = "SIGKILL") {
    this.server.child.kill(signal);
    return this.server.finished;
  }

  async stop() {
    if (this.server) await this.kill("SIGTERM");
  }

  /** Sends a command to `fixtures/server-probe.mjs`. */
  async probe(command: string) {
    this.server.child.stdin.write(`${command}\n`);
    return JSON.parse((await once(this.#answers, "line"))[0]);
  }

  /** Each start of a stand-in in this pane, oldest first. */
  starts(paneId: string) {
    const file = join(this.home, `starts-${paneId}`);
    const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
    return lines.map((line) => {
      const [pid, shell, twice, cwd, args] = line.split("|");
      return { pid: Number(pid), shell: Number(shell), twice: twice !== "", cwd, args };
    });
  }

  /** Opens a workspace with a stand-in that holds `session`, and returns the pane's id. */
  async agent(session: string, { agent = "claude", cwd = this.home } = {}) {
    const paneId = (await this.call("workspace.create", { cwd })).root_pane.pane_id;
    await this.type(paneId, agent);
    await until(() => expect(this.starts(paneId)).toHaveLength(1));
    expect(await this.report(paneId, session, { agent })).toEqual({ type: "ok" });
    return paneId;
  }

  /** Reports a new conversation on the socket. */
  report(pane_id: string, agent_session_id: string, { agent = "claude", ...more } = {}) {
    const sender = { pane_id, source: `nagi:${agent}`, agent, session_start_source: "clear" };
    return this.call("pane.report_agent_session", { ...sender, agent_session_id, ...more });
  }

  /** Installs an agent's real hook script or plugin, and returns its path. */
  async install(agent: string) {
    // With no PATH, the stand-in is not asked for its version.
    const options = { env: { PATH: "" } };
    const { code, stderr } = await this.run(`integration install ${agent} --create-dir`, options);
    expect(code, stderr).toBe(0);
    const files = readdirSync(this.home, { recursive: true, encoding: "utf8" });
    const installed = /nagi-(omp-)?agent-state(\.\w+|\/__init__\.py)$/;
    return join(
      this.home,
      files.find((name) => installed.test(name)),
    );
  }

  get dropDir() {
    return `${this.paths.socketPath}.drop`;
  }

  /** What a pane's programs find in their environment. */
  paneEnv(paneId: string) {
    return {
      NAGI_ENV: "1",
      NAGI_PANE_ID: paneId,
      NAGI_SOCKET_PATH: this.paths.socketPath,
      NAGI_DROP_DIR: this.dropDir,
      NAGI_NODE: process.execPath,
    };
  }

  /** Runs a hook script to its end. By default, for a new conversation. */
  async hook(script: string, paneId: string, payload: object, env = {}) {
    const run = this.spawn(["/bin/sh", script], { env: { ...this.paneEnv(paneId), ...env } });
    const event = { hook_event_name: "SessionStart", source: "clear", ...payload };
    run.child.stdin.end(JSON.stringify(event));
    expect(await run.finished).toEqual({ code: 0, stdout: "", stderr: "" });
  }

  /** Writes what a hook would, far more cheaply. */
  drop(name: string, agent: string, payload: object) {
    const event = `nagi1 ${agent}\0\0${JSON.stringify(payload)}\0end\0`;
    writeFileSync(join(this.dropDir, name), event);
  }

  /** The session of each pane, by the pane's id. */
  async sessions() {
    const { panes } = await this.call("pane.list");
    return Object.fromEntries(panes.map((pane) => [pane.pane_id, pane.agent_session?.value]));
  }

  /** The processes, zombies aside, that name this home in their arguments. */
  processes(part = "") {
    return execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line.includes(`${this.home}/${part}`));
  }

  /** Waits until each pane's last start resumed this session, and checks that none ran twice. */
  async expectResumed(sessions: Record<string, string>) {
    expect(await this.sessions(), this.server.output.stderr).toEqual(sessions);
    for (const [paneId, session] of Object.entries(sessions)) {
      await until(() => {
        const last = this.starts(paneId).at(-1);
        expect(last.args).toBe(`--resume ${session}`);
        expect(this.processes("bin/").map((line) => Number.parseInt(line, 10))).toContain(last.pid);
      });
      expect(this.starts(paneId).filter(({ twice }) => twice)).toEqual([]);
    }
  }

  tmux(...command: string[]) {
    const socket = join(this.paths.stateDir, "engine/tmux.sock");
    const options = { env: this.env, encoding: "utf8" } as const;
    return execFileSync("tmux", ["-S", socket, ...command], options).trim();
  }
}
