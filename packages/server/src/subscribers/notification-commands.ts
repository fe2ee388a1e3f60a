import { spawn } from "node:child_process";
import type { Environment } from "@nagi/core";
import { signal } from "../process/end-processes.js";

const TIME_LIMIT_MS = 10_000;
const MAX_RUNNING = 4;
const MAX_WAITING = 500;

export type Argv = readonly [string, ...string[]];

export interface Command {
  argv: Argv;
  env: Environment;
  /** Gets what went wrong, or nothing after a success. */
  ended(fault: string | undefined): void;
}

/** Runs notification commands a few at a time, so that a burst or a hung one costs little. */
export class CommandQueue {
  readonly #waiting: Command[] = [];
  #running = 0;

  add(command: Command): void {
    if (this.#waiting.length < MAX_WAITING) this.#waiting.push(command);
    else command.ended("was skipped, as earlier ones are still running");
    this.#startNext();
  }

  #startNext(): void {
    const command = this.#running < MAX_RUNNING ? this.#waiting.shift() : undefined;
    if (!command) return;
    this.#running++;
    void run(command)
      .catch((error: NodeJS.ErrnoException) =>
        error.code === "ENOENT" ? "is not on the server's PATH" : `cannot start (${error.code})`,
      )
      .then((fault) => {
        this.#running--;
        command.ended(fault);
        this.#startNext();
      });
  }
}

function run({ argv: [program, ...args], env }: Command): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { env, stdio: "ignore", detached: true });
    const timer = setTimeout(() => {
      if (child.pid) signal([-child.pid], "SIGKILL");
      resolve(`was ended after ${TIME_LIMIT_MS / 1000} s`);
    }, TIME_LIMIT_MS).unref();
    child.unref();
    child.once("error", reject).once("close", (status, cause) => {
      clearTimeout(timer);
      resolve(status === 0 ? undefined : `ended with ${cause ?? `status ${status}`}`);
    });
  });
}

/** The command that shows a desktop notification. Its texts are arguments, never script or markup. */
export function desktopCommand(title: string, body: string, platform = process.platform): Argv {
  if (platform === "darwin") {
    const show = "display notification (item 2 of argv) with title (item 1 of argv)";
    return ["osascript", "-e", "on run argv", "-e", show, "-e", "end run", "--", title, body];
  }
  // notify-send reads backslash escapes in the body, and most daemons read markup there.
  const escapes: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\\": "\\\\" };
  const plainBody = body.replace(/[&<>\\]/g, (character) => escapes[character] ?? "");
  return ["notify-send", "--app-name=Nagi", "--", title, plainBody];
}
