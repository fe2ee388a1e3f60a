import { type IPty, spawn } from "@lydell/node-pty";
import type { Home } from "./home.js";
import { now, PATIENCE_MS } from "./sampling.js";

/** Node on a terminal of 120x40. Times are in milliseconds. */
export class OnTerminal {
  readonly start: number = now();
  /** Resolves to the time of its exit. */
  readonly ended: Promise<number>;
  readonly #pty: IPty;

  constructor(home: Home, args: string[]) {
    this.#pty = spawn(process.execPath, args, {
      cwd: home.path,
      env: home.env,
      cols: 120,
      rows: 40,
    });
    this.ended = new Promise((resolve) => this.#pty.onExit(() => resolve(now())));
  }

  /** Resolves to the time at which what it writes from now on first matches. */
  writes(pattern: RegExp): Promise<number> {
    return new Promise((resolve, reject) => {
      let output = "";
      const giveUp = (): void => reject(new Error(`Gave up waiting for ${pattern}:\n${output}`));
      const timer = setTimeout(giveUp, PATIENCE_MS);
      const listener = this.#pty.onData((data) => {
        const at = now();
        output += data;
        if (!pattern.test(output)) return;
        clearTimeout(timer);
        listener.dispose();
        resolve(at);
      });
    });
  }

  type(keys: string): void {
    this.#pty.write(keys);
  }
}
