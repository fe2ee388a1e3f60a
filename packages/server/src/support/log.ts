import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { plainText } from "./plain-text.js";
import { messageOf } from "./server-error.js";

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_LINE_LENGTH = 2000;
const MAX_WARNINGS = 20;

/** The server's log: one file of bounded size, and the one before it as `<file>.1`. */
export class Log {
  readonly #warnings = new Map<string, string>();

  constructor(
    private readonly file: string,
    private readonly onLine?: (line: string) => void,
  ) {}

  /** What the user should be told, oldest first. */
  get warnings(): string[] {
    return [...this.#warnings.values()];
  }

  info(message: string): void {
    const line = `${new Date().toISOString()} ${plainText(message, MAX_LINE_LENGTH, " ")}`;
    try {
      const size = statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
      if (size === 0) mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
      if (size + Buffer.byteLength(line) >= MAX_FILE_BYTES) {
        renameSync(this.file, `${this.file}.1`);
      }
      appendFileSync(this.file, `${line}\n`, { mode: 0o600 });
      this.#warnings.delete("log");
    } catch (error) {
      // A log that cannot be written must not stop the panes.
      this.#warnings.set(
        "log",
        `Nothing is being logged: ${messageOf(error)}. Make ${this.file} writable, or move it away.`,
      );
    }
    this.onLine?.(line);
  }

  error(doing: string, error: unknown): void {
    const cause = (error instanceof Error && error.stack) || messageOf(error);
    this.info(`Error while ${doing}: ${cause}`);
  }

  /** Logs a message and keeps it for `server status`. A later one on the same topic replaces it. */
  warn(topic: string, message: string): void {
    const text = plainText(message, MAX_LINE_LENGTH, " ");
    if (this.#warnings.get(topic) === text) return;
    if (this.#warnings.has(topic) || this.#warnings.size < MAX_WARNINGS) {
      this.#warnings.set(topic, text);
    }
    this.info(text);
  }

  /** Drops the warnings whose topic starts with `prefix`, once their cause is gone. */
  withdraw(prefix: string): void {
    for (const topic of this.#warnings.keys()) {
      if (topic.startsWith(prefix)) this.#warnings.delete(topic);
    }
  }
}
