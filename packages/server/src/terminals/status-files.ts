import { type FSWatcher, mkdirSync, readdirSync, readFileSync, rmSync, watch } from "node:fs";
import { join } from "node:path";

/** On macOS a watcher starts late, and loses events whenever another one is added or closed. */
const SWEEP_MS = 500;

/**
 * The exit statuses that launchers leave for the server, one file per pane. A file works on both
 * engines, cannot be forged by a program's output, and waits for the next server if none runs.
 */
export class StatusFiles {
  private readonly folder: string;
  private watcher: FSWatcher | undefined;
  private sweeper: NodeJS.Timeout | undefined;

  /** `deliver` returns false for a pane that it does not know yet, whose file then stays. */
  constructor(
    directory: string,
    private readonly deliver: (paneId: string, status: number) => boolean,
  ) {
    this.folder = join(directory, "ended");
  }

  /** Starts watching, or starts again if the folder had vanished. */
  watch(): void {
    const created = mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    if (this.watcher && !created) return;
    this.close();
    this.sweeper = setInterval(() => this.collect(), SWEEP_MS).unref();
    this.watcher = watch(this.folder, () => this.collect()).on("error", () => {
      this.watcher = undefined;
    });
  }

  /** The file for a pane that is about to start. */
  prepare(paneId: string): string {
    this.watch();
    const file = join(this.folder, encodeURIComponent(paneId));
    rmSync(file, { force: true });
    return file;
  }

  collect(): void {
    for (const [name, text] of this.contents()) {
      // An empty file is still being written.
      if (!/^\d+\n$/.test(text)) continue;
      if (this.deliver(decodeURIComponent(name), Number(text))) {
        rmSync(join(this.folder, name), { force: true });
      }
    }
  }

  close(): void {
    clearInterval(this.sweeper);
    this.watcher?.close();
    this.watcher = undefined;
  }

  private contents(): [string, string][] {
    try {
      return readdirSync(this.folder)
        .filter((name) => /^([\w.-]|%[0-7][\dA-F])+$/.test(name))
        .map((name) => [name, readFileSync(join(this.folder, name), "utf8")]);
    } catch {
      // The folder was removed. The next pane brings it back.
      return [];
    }
  }
}
