import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { quote } from "shell-quote";
import { signal } from "../../process/end-processes.js";
import { DEFAULT_SIZE, type EngineOptions } from "../engine.js";
import { EngineError } from "../engine-error.js";
import { withoutOuterTerminal } from "../launcher.js";
import { ControlClient, TmuxRefusal } from "./control-client.js";
import { interfaceCommands } from "./key-bindings.js";
import { PaneCommands } from "./pane-commands.js";
import type { Command } from "./syntax.js";
import {
  CONTROL_SESSION,
  commandLine,
  DOORBELL,
  PANES_SESSION,
  rawPasteFlags,
  unexpanded,
} from "./syntax.js";
import type { TmuxProgram } from "./tmux-program.js";

/** Holds a window open and does nothing. */
export const IDLE_PROGRAM = ["/bin/sh", "-c", "read line"];

const SOCKET_WAIT_MS = 1000;

/** The private tmux server: started if need be, configured, and connected for commands. */
export interface TmuxServer {
  client: ControlClient;
  pid: number;
  paneCommands: PaneCommands;
  /** The flags that make `paste-buffer` pass control characters on. */
  rawPasteFlags: string[];
  /** The program and flags with which another process reaches it. */
  command: string[];
  setPrefix(prefix: string): Promise<void>;
  /** Does nothing if the pane has gone. */
  killPane(id: string): Promise<void>;
  /** Brings the socket back if its folder was removed, or nothing could connect again. */
  ensureSocket(): Promise<void>;
}

export async function connectTmux(
  tmux: TmuxProgram,
  options: EngineOptions,
  onNotification: (name: string) => void,
): Promise<TmuxServer> {
  mkdirSync(options.directory, { recursive: true, mode: 0o700 });
  const attach = ["new-session", "-A", "-s", CONTROL_SESSION, "-f", "ignore-size,no-output"];
  const client = new ControlClient(tmux, [...attach, ...IDLE_PROGRAM], (messages) => {
    for (const message of messages) {
      if (message.type === "notification") onNotification(message.name);
    }
  });
  try {
    await client.ready;
    await endStaleClients(client);
    return await configure(client, tmux, options);
  } catch (error) {
    // A tmux that holds no pane is not worth leaving behind.
    await client
      .run(["has-session", "-t", `=${PANES_SESSION}`])
      .catch(() => client.attempt(["kill-server"]));
    await client.close();
    if (!(error instanceof TmuxRefusal)) throw error;
    throw new EngineError("engine_unavailable", `Cannot set up tmux: ${error.message}`);
  }
}

/**
 * A server that was killed while output was on its way leaves that connection behind,
 * which tmux waits for without end, even when told to exit.
 */
async function endStaleClients(client: ControlClient): Promise<void> {
  const format = "#{?client_control_mode,#{client_pid},}";
  const [[own] = [], lines = []] = await client.runAll([
    ["display", "-p", "-t", `=${CONTROL_SESSION}:`, "#{client_pid}"],
    ["list-clients", "-t", `=${CONTROL_SESSION}`, "-F", format],
  ]);
  const stale = lines.filter((pid) => pid !== "" && pid !== own).map(Number);
  signal(stale, "SIGKILL");
}

async function configure(
  client: ControlClient,
  tmux: TmuxProgram,
  options: EngineOptions,
): Promise<TmuxServer> {
  const [[pid] = [], socketLines = [], [usage = ""] = [], oldVariables = []] = await client.runAll([
    ["display", "-p", "#{pid}"],
    ["display", "-p", "#{socket_path}"],
    ["list-commands", "paste-buffer"],
    ["show-environment", "-g"],
  ]);
  const socket = tmux.socket[0] === "-S" ? tmux.socket[1] : socketLines.join("\n");
  const command = [tmux.path, "-u", "-S", socket];
  const inShell = quote(command);
  const env = commandEnvironment(options);
  const paneCommands = new PaneCommands(Object.keys(env));

  await client.runAll([
    ...oldVariables
      .flatMap((line) => /^\w+(?==)/.exec(line) ?? [])
      .map((name) => ["set-environment", "-gu", name]),
    ...Object.entries(env).map((pair) => ["set-environment", "-g", "--", ...pair]),
    ...behaviourCommands(options, inShell),
    ["set", "-g", "default-command", paneCommands.waitingScript(inShell)],
    ...interfaceCommands(options, inShell),
  ]);

  return {
    client,
    pid: Number(pid),
    paneCommands,
    rawPasteFlags: rawPasteFlags(usage),
    command,
    async setPrefix(prefix: string): Promise<void> {
      await client.runAll(interfaceCommands({ ...options, prefix }, inShell));
    },
    async killPane(id: string): Promise<void> {
      // tmux 3.3a crashes if a session ends before a change of its window has been announced.
      // It makes its announcements while a command waits.
      void client.attempt(["run-shell", "-d", "0"]);
      await client.attempt(["kill-pane", "-t", id]);
    },
    async ensureSocket(): Promise<void> {
      if (existsSync(socket)) return;
      await client.run(DOORBELL);
      mkdirSync(dirname(socket), { recursive: true, mode: 0o700 });
      process.kill(Number(pid), "SIGUSR1");
      const deadline = performance.now() + SOCKET_WAIT_MS;
      while (!existsSync(socket) && performance.now() < deadline) await delay(10);
    },
  };
}

/** What commands run by keys inherit. They are in no pane. */
function commandEnvironment({ env = process.env }: EngineOptions): Record<string, string> {
  const { NAGI_ENV, NAGI_PANE_ID, NAGI_TAB_ID, NAGI_WORKSPACE_ID, ...outsidePanes } = env;
  return withoutOuterTerminal(outsidePanes);
}

function behaviourCommands({ size = DEFAULT_SIZE }: EngineOptions, tmux: string): Command[] {
  const options = {
    // With `on`, a program that asks by the kitty protocol loses Shift+Enter.
    "extended-keys": "always",
    "terminal-features[90]": "*:extkeys:focus",
    "focus-events": "on",
    "allow-passthrough": "on",
    "set-clipboard": "on",
    "escape-time": "10",
    mouse: "on",
    "history-limit": "5000",
    "default-size": `${size.columns}x${size.rows}`,
    "default-shell": "/bin/sh",
    "update-environment": "",
    "base-index": "1",
    "renumber-windows": "on",
    "automatic-rename": "off",
    // A dead pane stays until the server has taken its status and last output.
    "remain-on-exit": "on",
    "remain-on-exit-format": "",
  };
  // What a hook does itself notifies no one, so it rings from outside.
  const ring = `${tmux} ${quote([...DOORBELL])} 2>/dev/null; exit 0`;
  const terminal = "#{?#{==:#{default-terminal},screen},screen-256color,#{default-terminal}}";
  return [
    ...Object.entries(options).map(([name, value]) => ["set", "-g", name, value]),
    ["set", "-gF", "default-terminal", terminal],
    // The option is new in 3.5. Earlier versions always send this form.
    ["set", "-gq", "extended-keys-format", "csi-u"],
    ["set", "-t", `=${CONTROL_SESSION}:`, "renumber-windows", "off"],
    ...["pane-died", "client-focus-in", "client-focus-out"].map((hook) => [
      "set-hook",
      "-g",
      hook,
      commandLine(["run-shell", "-b", unexpanded(ring)]),
    ]),
  ];
}
