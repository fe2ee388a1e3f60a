import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { expect, onTestFinished } from "vitest";
import { readBuffer } from "../src/terminals/embedded/buffer-text.js";

/** A terminal as a user has one: it draws what it is sent and answers queries. */
export function emulator(columns, rows) {
  const terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  const text = (format = "text") => readBuffer(terminal, { source: "visible", format });
  return { terminal, text, shows: (expected) => expect.poll(() => text()).toMatch(expected) };
}

/** Runs a command in such a terminal. */
export function userRuns([file, ...args], env, { columns = 100, rows = 30 } = {}) {
  const screen = emulator(columns, rows);
  const pty = spawn(file, args, { name: "xterm-256color", cols: columns, rows, env });
  pty.onData((data) => screen.terminal.write(data));
  screen.terminal.onData((data) => pty.write(data));
  let running = true;
  const exited = new Promise((resolve) => pty.onExit(resolve)).then(() => {
    running = false;
  });
  onTestFinished(async () => {
    if (running) pty.kill("SIGKILL");
    await exited;
  });
  return { ...screen, exited, type: (keys) => pty.write(keys) };
}
