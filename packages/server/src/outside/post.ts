import * as fs from "node:fs";
import { join } from "node:path";
import { OUTSIDE_FOLDER, WATCHER_FILE } from "@nagi/core/host";
import type { NagiPaths } from "@nagi/protocol";

/** The folder through which hooks and plugins outside a pane reach the server. */
export class Post {
  readonly folder: string;
  readonly #file: string;
  #descriptor: number | undefined;

  constructor(private readonly paths: NagiPaths) {
    this.folder = join(paths.stateDir, OUTSIDE_FOLDER);
    this.#file = join(this.folder, WATCHER_FILE);
  }

  /** Tells them that this server takes their reports. Repeating it puts back a file that was removed. */
  open(): void {
    if (this.#descriptor !== undefined && fs.existsSync(this.#file)) return;
    this.release();
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const descriptor = fs.openSync(`${this.#file}.new`, "w", 0o600);
    this.#descriptor = descriptor;
    fs.writeSync(descriptor, `${process.pid} ${descriptor}\n${this.paths.socketPath}\n`);
    fs.renameSync(`${this.#file}.new`, this.#file);
  }

  /** Leaves the files as they are, for a server that has taken over. */
  release(): void {
    if (this.#descriptor !== undefined) fs.closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  /** Silences them, and removes their last events. Plugins that find the folder wait for the next server. */
  close({ keepFolder }: { keepFolder: boolean }): void {
    const { folder } = this;
    this.release();
    fs.rmSync(this.#file, { force: true });
    const doomed = keepFolder ? fs.readdirSync(folder).map((name) => join(folder, name)) : [folder];
    for (const path of doomed) fs.rmSync(path, { force: true, recursive: true, maxRetries: 2 });
  }
}
