import { resolve } from "node:path";
import type { Environment } from "../environment.js";
import type { FileOutcome, FileRole } from "../schemas/results.js";
import { readText, writeRefusal } from "./disk.js";
import type { Plan } from "./plan.js";

/** A plan held in memory, with the text that each file had when it was first read. */
export class Draft implements Plan {
  readonly warnings = new Set<string>();
  readonly notes = new Set<string>();
  /** Folders to remove, each with the names in it that may go too. */
  readonly folders = new Map<string, readonly string[]>();
  readonly #originals = new Map<string, string | undefined>();
  readonly #outcomes = new Map<string, FileOutcome>();
  readonly #edits = new Map<string, ((text: string) => string)[]>();

  constructor(
    readonly dir: string,
    readonly variables: Environment = {},
  ) {}

  /** Every file written to, in the order of the first write. */
  get files(): FileOutcome[] {
    return [...this.#outcomes.values()];
  }

  get changedFiles(): FileOutcome[] {
    return this.files.filter(({ before, after }) => before !== after);
  }

  resolve(file: string): string {
    return resolve(this.dir, file);
  }

  read(file: string): string | undefined {
    const path = this.resolve(file);
    const outcome = this.#outcomes.get(path);
    return outcome ? outcome.after : this.#original(path);
  }

  write(file: string, text: string | undefined, role: FileRole): void {
    const path = this.resolve(file);
    const before = this.#original(path);
    if (text === undefined && before !== undefined && !role.owned) {
      throw new TypeError(`${path} is not an owned file, so a plan may not remove it`);
    }
    this.#outcomes.set(path, { ...role, path, before, after: text });
  }

  isReadOnly(file: string): boolean {
    return writeRefusal(this.resolve(file), "write") !== undefined;
  }

  declare(file: string, edit: (text: string) => string): void {
    const path = this.resolve(file);
    this.#edits.set(path, [...(this.#edits.get(path) ?? []), edit]);
  }

  /** What the edits add to a file, in its own format. Not known for a change that only writes. */
  declaration(path: string): string | undefined {
    return this.#edits.get(path)?.reduce((text, edit) => edit(text), "");
  }

  removeFolder(name: string, leftovers: readonly string[] = []): void {
    this.folders.set(this.resolve(name), leftovers);
  }

  warn(message: string): void {
    this.warnings.add(message);
  }

  note(message: string): void {
    this.notes.add(message);
  }

  /** A file that somebody else has changed since it was read, if any. */
  staleFile(): string | undefined {
    return [...this.#originals].find(([path, text]) => readText(path) !== text)?.[0];
  }

  #original(path: string): string | undefined {
    if (!this.#originals.has(path)) this.#originals.set(path, readText(path));
    return this.#originals.get(path);
  }
}
