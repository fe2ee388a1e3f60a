import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { repositoryFile } from "./repository.js";
import { now, PATIENCE_MS } from "./sampling.js";

/** Leaves out version managers, whose shims would slow the Python baseline several times over. */
export const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin";

export const CLI = repositoryFile("apps/cli/dist/nagi.js");

const open = new Set<Home>();

export interface Run {
  ms: number;
  stdout: string;
}

/** A scratch home with a clean environment, in which the built CLI runs as a user would run it. */
export class Home {
  /** Under /tmp, which leaves room for a socket path. */
  readonly path = mkdtempSync("/tmp/nagi-bench-");
  readonly env = {
    HOME: this.path,
    TMPDIR: this.path,
    PATH: `${this.path}/bin:${SYSTEM_PATH}`,
    SHELL: "/bin/sh",
    TERM: "xterm-256color",
    LANG: "C.UTF-8",
    BENCH_CONTROL: join(this.path, "control.sock"),
  };
  readonly #cleanUps: (() => void)[] = [];

  constructor() {
    open.add(this);
  }

  /** Writes a file under the home, and returns its absolute path. */
  write(path: string, content: string, mode?: number): string {
    const file = join(this.path, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
    return file;
  }

  read(path: string): string {
    return readFileSync(join(this.path, path), "utf8");
  }

  /** Runs Node to its end, which must be a success. */
  node(...args: string[]): Run {
    const options = { cwd: this.path, env: this.env, timeout: 2 * PATIENCE_MS };
    const start = now();
    const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
    const ms = now() - start;
    assert.equal(status, 0, `node ${args.join(" ")} failed: ${stderr}`);
    return { ms, stdout: stdout.toString() };
  }

  nagi(...args: string[]): Run {
    return this.node(CLI, ...args);
  }

  /** Clean-ups run last to first. */
  onClose(cleanUp: () => void): void {
    this.#cleanUps.unshift(cleanUp);
  }

  close(): void {
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
    rmSync(this.path, { recursive: true, force: true, maxRetries: 10 });
    open.delete(this);
  }
}

/** Removes every home, and ends what was started in it. */
export function closeHomes(): void {
  for (const home of open) home.close();
}
