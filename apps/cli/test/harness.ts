import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { spawn as spawnPty } from "@lydell/node-pty";
import { NagiClient, type NagiPaths, resolvePaths } from "@nagi/protocol/client";
import { expect, inject, onTestFinished } from "vitest";

/** The built CLI. `npm test` builds it first; by hand: `pnpm --filter @nagi/cli build`. */
export const CLI = fileURLToPath(new URL("../dist/nagi.js", import.meta.url));

export type Engine = "embedded" | "tmux";

/** The absolute path of a program on this machine's PATH. */
export function which(program: string): string | undefined {
  const found = spawnSync("/bin/sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" });
  return found.stdout.trim() || undefined;
}

const TMUX = which("tmux");

/** The engines that can run here, for `describe.each`. */
export const ENGINES: Engine[] = TMUX ? ["embedded", "tmux"] : ["embedded"];

export interface SandboxOptions {
  /** Default: `embedded`. */
  engine?: Engine;
  /** More lines for config.toml, after the `[server]` table. */
  config?: string;
  env?: Record<string, string>;
}

export interface RunOptions {
  env?: Record<string, string>;
  /** Default: the home. */
  cwd?: string;
}

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Whether a command runs in this process now. Any other must then have a process of its own. */
let borrowed = false;

/** A sandbox that is removed, with its servers, when the current test ends. */
export function sandbox(options?: SandboxOptions): Sandbox {
  const box = new Sandbox(options);
  onTestFinished(() => box.dispose());
  return box;
}

/** A scratch home with a clean environment, in which the CLI runs as a user would run it. */
export class Sandbox {
  /** Under /tmp, since macOS's own temp directory leaves too little room for a socket path. */
  readonly home = realpathSync(mkdtempSync("/tmp/nagi-"));
  readonly env: Record<string, string>;
  readonly paths: NagiPaths;
  /** Talks to the default session's server, far more cheaply than a command. */
  readonly client: NagiClient;
  readonly #children = new Set<ChildProcess>();

  constructor({ engine = "embedded", config = "", env }: SandboxOptions = {}) {
    this.env = {
      HOME: this.home,
      TMPDIR: this.home,
      PATH: `${this.home}/bin:/usr/bin:/bin`,
      SHELL: "/bin/sh",
      TERM: "xterm-256color",
      LANG: "C.UTF-8",
      ...env,
    };
    this.paths = resolvePaths({ env: this.env });
    this.client = new NagiClient({ socketPath: this.paths.socketPath, timeoutMs: 30_000 });
    this.write(".config/nagi/config.toml", `[server]\nengine = "${engine}"\n${config}`);
    this.program("nagi", `exec '${process.execPath}' '${CLI}' "$@"`);
    if (TMUX) this.program("tmux", `exec '${TMUX}' "$@"`);
  }

  /** Writes a file under the home and returns its absolute path. */
  write(path: string, content: string | Buffer, mode?: number): string {
    const file = join(this.home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
    return file;
  }

  /** Puts a shell script on the sandbox's PATH, such as a stand-in for an agent. */
  program(name: string, script: string): string {
    return this.write(`bin/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
  }

  /** Starts any program in the sandbox. It is killed at the end if it still runs. */
  spawn(argv: string[], { env, cwd = this.home }: RunOptions = {}) {
    const child = spawn(argv[0], argv.slice(1), { cwd, env: { ...this.env, ...env } });
    this.#children.add(child);
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        output[stream] += text;
      });
    }
    const finished = once(child, "close").then(([code]): Outcome => ({ code, ...output }));
    return { child, output, finished };
  }

  /**
   * Runs `nagi` with piped output: in this process in the quick suite, and as the built program in
   * the others. A string is split at spaces.
   */
  async run(args: string | string[], { env, cwd = this.home }: RunOptions = {}): Promise<Outcome> {
    const argv = [process.execPath, CLI, ...toArgv(args)];
    if (!inject("quick") || borrowed) return this.spawn(argv, { env, cwd }).finished;
    borrowed = true;
    try {
      const { runInProcess } = await import("./in-process.js");
      return await runInProcess(argv, { ...this.env, ...env }, cwd);
    } finally {
      borrowed = false;
    }
  }

  /** Runs a command that must succeed, and returns the `result` that it prints. */
  async result(args: string | string[], options?: RunOptions) {
    const { code, stdout, stderr } = await this.run(args, options);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout).result;
  }

  /** Runs `nagi` on a pty, and returns what it wrote there, with LF line ends. */
  onTerminal(args: string | string[], { env, cwd = this.home }: RunOptions = {}, cols = 120) {
    // The shell outlives the command, because a pty can drop the last output of what exits.
    const script = '"$@"; echo "[exit $?]"; read _';
    const argv = ["-c", script, "sh", process.execPath, CLI, ...toArgv(args)];
    const pty = spawnPty("/bin/sh", argv, { cols, cwd, env: { ...this.env, ...env } });
    onTestFinished(() => pty.kill("SIGKILL"));
    return new Promise<{ code: number; text: string }>((resolve) => {
      let seen = "";
      pty.onData((data) => {
        seen += data;
        const [, text, code] = /^(.*)\[exit (\d+)\]/s.exec(seen) ?? [];
        if (code) resolve({ code: Number(code), text: text.replaceAll("\r\n", "\n") });
      });
    });
  }

  /** Starts the server in the background and returns its pid. */
  async start(): Promise<number> {
    const { code, stderr } = await this.run("server start");
    expect(code, stderr).toBe(0);
    return (await this.client.request("server.info", {})).server.pid;
  }

  /** Opens a workspace on the running server, and returns its pane's id. */
  async openPane(): Promise<string> {
    return (await this.client.request("workspace.create", { cwd: this.home })).root_pane.pane_id;
  }

  async pane(paneId: string) {
    return (await this.client.request("pane.get", { pane_id: paneId })).pane;
  }

  /** A pane's recent text, for `expect.poll`. */
  async text(paneId: string): Promise<string> {
    const params = { pane_id: paneId, source: "recent_unwrapped" } as const;
    return (await this.client.request("pane.read", params)).read.text;
  }

  /** Types a command line into a pane. */
  async type(paneId: string, text: string): Promise<void> {
    await this.client.request("pane.send_input", { pane_id: paneId, text, keys: ["enter"] });
  }

  /** Ends every server that has a socket under the home, whatever state a test left it in. */
  async dispose(): Promise<void> {
    for (const child of this.#children) child.kill("SIGKILL");
    const sockets = execFileSync("find", [this.home, "-type", "s"], { encoding: "utf8" })
      .split("\n")
      .filter(Boolean);
    const isTmux = (path: string) => path.slice(this.home.length).includes("tmux");
    await Promise.all(sockets.filter((path) => !isTmux(path)).map(stopServer));
    for (const path of sockets.filter(isTmux)) spawnSync(TMUX, ["-S", path, "kill-server"]);
    rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }
}

async function stopServer(socketPath: string): Promise<void> {
  const client = new NagiClient({ socketPath, timeoutMs: 20_000 });
  const info = await client.request("server.info", {}).catch(() => undefined);
  if (!info) return;
  const answers = () => client.request("ping", {}).then(Boolean, (e) => e.code !== "no_server");
  await client.request("server.stop", {}).catch(() => undefined);
  for (const deadline = Date.now() + 15_000; await answers(); await sleep(20)) {
    if (Date.now() < deadline) continue;
    process.kill(info.server.pid, "SIGKILL");
    throw new Error(`The server at ${socketPath} did not stop`);
  }
}

function toArgv(args: string | string[]): string[] {
  return typeof args === "string" ? args.split(" ") : args;
}
