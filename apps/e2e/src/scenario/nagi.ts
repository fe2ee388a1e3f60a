import { execFile } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import {
  type AgentStatus,
  type Connection,
  NagiClient,
  type NagiPaths,
  resolvePaths,
} from "@nagi/protocol/client";
import type { Sandbox } from "../sandbox.js";
import { until } from "./until.js";

const run = promisify(execFile);

const PATIENT = { timeoutMs: 60_000 };

export type Engine = "embedded" | "tmux";

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

interface StatusChange {
  at: Date;
  pane: string;
  status: AgentStatus;
  /** What the pane showed just afterwards, since a wrong state rarely lasts until a step fails. */
  screen: Promise<string>;
}

/** The built CLI and its server. Keys, focus and watching go through the socket, to save CPU time. */
export class Nagi {
  readonly engine: Engine;
  readonly client: NagiClient;
  readonly paths: NagiPaths;
  /** Every status event of every pane, across restarts. */
  readonly changes: StatusChange[] = [];
  /** More lines for `config.toml`, from the next start on. */
  config = "";
  readonly #sandbox: Sandbox;
  /** A shell that holds the focus, so that what agents finish is unseen. */
  #restingPane: string | undefined;

  constructor(sandbox: Sandbox, engine: Engine) {
    this.#sandbox = sandbox;
    this.engine = engine;
    this.paths = resolvePaths({ env: sandbox.env });
    this.client = new NagiClient({ socketPath: this.paths.socketPath, ...PATIENT });
  }

  /** Runs `nagi`, and gives what it printed. */
  async run(...args: string[]): Promise<string> {
    const { env, home } = this.#sandbox;
    return (await run("nagi", args, { env, cwd: home, timeout: 120_000 })).stdout;
  }

  /** Runs `nagi` with this on its standard input, and gives how it ended. */
  async attempt(args: string[], input = ""): Promise<Ended> {
    const { env, home } = this.#sandbox;
    const running = run("nagi", args, { env, cwd: home, timeout: 180_000 });
    running.child.stdin?.end(input);
    const { stdout, stderr } = await running.catch((error) => error);
    return { code: running.child.exitCode, stdout, stderr };
  }

  /** Gives what the start printed. */
  async start(): Promise<string> {
    await mkdir(dirname(this.paths.configFile), { recursive: true });
    await writeFile(this.paths.configFile, `[server]\nengine = "${this.engine}"\n${this.config}`);
    const said = await this.run("server", "start");
    void this.#record(await this.client.subscribe([{ type: "pane.agent_status_changed" }]));
    this.#restingPane ??= await this.openPane(this.#sandbox.home, "--focus");
    return said;
  }

  async stop(): Promise<void> {
    await this.run("server", "stop");
  }

  /** `kill -9` */
  async crash(): Promise<void> {
    const { pid } = (await this.client.request("server.info", {})).server;
    process.kill(pid, "SIGKILL");
    await until("the killed server to go", () => !isRunning(pid));
  }

  /** `kill -9`, and the panes end too, whichever the engine. */
  async crashWithPanes(): Promise<void> {
    const terminal = this.client.connect();
    const attached = await terminal.request(
      "pane.attach",
      { pane_id: this.#restingPane ?? "" },
      PATIENT,
    );
    terminal.close();
    await this.crash();
    if (attached.type === "attach_command") await this.#tmux(attached.argv, "kill-server");
  }

  /** Opens a shell in a workspace of its own, and gives the pane's id. */
  async openPane(directory: string, focus: "--focus" | "--no-focus"): Promise<string> {
    const created = await this.run("workspace", "create", "--cwd", directory, focus);
    return JSON.parse(created).result.root_pane.pane_id;
  }

  async screenOf(pane: string): Promise<string> {
    return (await this.client.request("pane.read", { pane_id: pane, source: "visible" })).read.text;
  }

  /** Leaves a pane at the size that a terminal which was attached to it would. */
  async resize(pane: string, cols: number, rows: number): Promise<void> {
    const terminal = this.client.connect();
    const attached = await terminal.request("pane.attach", { pane_id: pane, cols, rows }, PATIENT);
    if (attached.type === "attach_command") {
      await this.#tmux(attached.argv, "resize-window", "-x", `${cols}`, "-y", `${rows}`);
    }
    terminal.close();
    await this.#lookAway();
  }

  /** Looks at a pane, and away again. */
  async glanceAt(pane: string): Promise<void> {
    await this.client.request("pane.focus", { pane_id: pane });
    await this.#lookAway();
  }

  async #tmux(attachCommand: readonly string[], ...args: string[]): Promise<void> {
    const socket = attachCommand[attachCommand.indexOf("-S") + 1] ?? "";
    await run("tmux", ["-S", socket, ...args], { env: this.#sandbox.env });
  }

  async #lookAway(): Promise<void> {
    if (this.#restingPane) await this.client.request("pane.focus", { pane_id: this.#restingPane });
  }

  async #record(events: Connection): Promise<void> {
    try {
      for await (const { event, data } of events) {
        if (event !== "pane.agent_status_changed") continue;
        const screen = this.screenOf(data.pane_id).catch(() => "");
        this.changes.push({
          at: new Date(),
          pane: data.pane_id,
          status: data.agent_status,
          screen,
        });
      }
    } catch {
      // The server has gone. If no step meant it to, the next request says so.
    }
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
