import { execFileSync } from "node:child_process";
import { spawn } from "@lydell/node-pty";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import xterm from "@xterm/headless";
import { expect, onTestFinished } from "vitest";
import { CLI, type Sandbox } from "./harness.js";

export const PREFIX = "\0";
export const KEYS = { up: "\x1b[A", down: "\x1b[B", right: "\x1b[C", clear: "\x15" };

/** On screen while the dashboard has rows. */
export const INBOX = "/ find";

/** The dashboard, with this pane's row selected. */
export function selected(paneId: string): RegExp {
  return new RegExp(`/ find[\\s\\S]*▌[\\s\\S]* ─ ${paneId} ─\n`);
}

/** A terminal that draws what it is sent. */
export function emulator(cols: number, rows: number) {
  const terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  const row = (y: number) => terminal.buffer.active.getLine(terminal.buffer.active.baseY + y);
  const lines = () =>
    Array.from({ length: terminal.rows }, (_, y) => row(y).translateToString(true).trimEnd());
  /** The first cell of some text, and its column. */
  const find = (text: string) => {
    const line = row(lines().findIndex((each) => each.includes(text)));
    let x = 0;
    while (!line.translateToString(false, x).startsWith(text) || !line.getCell(x).getWidth()) x++;
    return { column: x, cell: line.getCell(x) };
  };
  const write = (data: string) => new Promise<void>((done) => terminal.write(data, done));
  return { terminal, lines, find, write, text: () => lines().join("\n") };
}

/** Someone who types a `nagi` command at a shell. The shell then says how it left the terminal. */
export function user(
  box: Sandbox,
  args: string[] = [],
  { cols = 100, rows = 30, env = {}, cli = CLI } = {},
) {
  const screen = emulator(cols, rows);
  const script = `before=$(stty -g); "$@"; status=$?
    [ "$(stty -g)" = "$before" ] && tty=sane || tty=broken
    printf '\\n[exit %s, %s]' $status $tty; read _`;
  const argv = ["-c", script, "sh", process.execPath, cli, ...args];
  const pty = spawn("/bin/sh", argv, { cols, rows, cwd: box.home, env: { ...box.env, ...env } });
  const heard = { bells: 0, notifications: [] as string[] };
  pty.onData((data) => screen.terminal.write(data));
  screen.terminal.onData((data) => pty.write(data));
  screen.terminal.onBell(() => heard.bells++);
  screen.terminal.parser.registerOscHandler(9, (text) => heard.notifications.push(text) > 0);
  const exited = new Promise((resolve) => pty.onExit(resolve));
  onTestFinished(async () => {
    pty.kill("SIGKILL");
    await exited;
  });

  const sees = (expected: string | RegExp) => expect.poll(screen.text).toMatch(expected);
  return {
    ...screen,
    heard,
    sees,
    type: (keys: string) => pty.write(keys),
    async press(keys: string, then: string | RegExp) {
      pty.write(keys);
      await sees(then);
    },
    /** For a key that is refused until the user has had time to see what it acts on. */
    async insist(keys: string, then: string | RegExp) {
      const tried = () => {
        const text = screen.text();
        if (!(typeof then === "string" ? text.includes(then) : then.test(text))) pty.write(keys);
        return text;
      };
      // Sooner, a second key could come before the frame that answers the first.
      await expect.poll(tried, { interval: 1000 }).toMatch(then);
    },
    resize(columns: number, height: number) {
      screen.terminal.resize(columns, height);
      pty.resize(columns, height);
    },
    signal(name: string) {
      const child = execFileSync("pgrep", ["-P", String(pty.pid)], { encoding: "utf8" });
      process.kill(Number.parseInt(child, 10), name);
    },
  };
}

/** A terminal that is not Nagi's. */
export function terminal(box: Sandbox, program: string, ...args: string[]) {
  const screen = emulator(120, 50);
  const pty = spawn(program, args, { cols: 120, rows: 50, cwd: box.home, env: box.env });
  pty.onData((data) => screen.terminal.write(data));
  onTestFinished(() => pty.kill());
  return {
    type: (keys) => pty.write(keys),
    sees: (text) => expect.poll(screen.text).toMatch(text),
  };
}

/** Answers the first run's offer in advance, whichever agents this machine has. */
export function skipOffer(box: Sandbox): Sandbox {
  box.write(".local/state/nagi/integrations-offered", "");
  return box;
}

/** Reports a state as a user's own script would. */
export function report(box: Sandbox, pane_id: string, state: string, more = {}) {
  const params = { pane_id, source: "custom:bot", agent: "bot", state, ...more };
  return box.client.request("pane.report_agent", params as never);
}

export function becomes(box: Sandbox, paneId: string, fields: object) {
  return expect.poll(() => box.pane(paneId)).toMatchObject(fields);
}
