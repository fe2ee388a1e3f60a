import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import type { NagiPaths } from "@nagi/protocol/client";
import * as v from "valibot";
import { replaceFile } from "../support/replace-file.js";
import { codeOf, messageOf } from "../support/server-error.js";
import {
  type HistoryRecord,
  newestFirst,
  RECORD_VERSION,
  recordKey,
  recordSchema,
} from "./history-format.js";

export const MAX_RECORDS = 1000;
const RECORD = ".json";
const FORGOTTEN = ".forgotten";
const versioned = v.object({ version: v.number() });

/**
 * The history's folder, which all sessions share. Each conversation has a file of its own that is
 * replaced in one step, so writers need no lock, and damage to one costs no other.
 */
export class HistoryStore {
  readonly folder: string;
  /** The session that this one writes for. */
  readonly session: string | undefined;

  /** @param warn Told of files that cannot be used. A later message on a topic replaces the earlier. */
  constructor(
    { stateDir, session }: NagiPaths,
    private readonly warn: (topic: string, message: string) => void,
  ) {
    this.folder = join(stateDir, session === undefined ? "." : "../..", "history");
    this.session = session;
  }

  /** Newest first. */
  list(): HistoryRecord[] {
    return this.#keys(RECORD)
      .flatMap((key) => this.read(key) ?? [])
      .sort(newestFirst);
  }

  read(key: string): HistoryRecord | undefined {
    const found = this.#load(key);
    return found === "newer" ? undefined : found;
  }

  /**
   * Stores what `change` makes of a conversation's record, unless the user has had it forgotten.
   * @returns Whether the history has grown.
   */
  async update(
    key: string,
    change: (stored: HistoryRecord | undefined) => HistoryRecord | undefined,
  ): Promise<boolean> {
    const stored = this.#load(key);
    if (stored === "newer" || this.isForgotten(key)) return false;
    const record = change(stored);
    const text = JSON.stringify(record, undefined, 2);
    if (!record || text === JSON.stringify(stored, undefined, 2)) return false;
    const temporary = join(this.folder, `${this.session ?? "default"}.new`);
    await replaceFile(this.#file(key), `${text}\n`, { temporary });
    // Another process may have forgotten it meanwhile.
    if (this.isForgotten(key)) rmSync(this.#file(key), { force: true });
    return !stored;
  }

  /** Leaves an empty file in its place, so that a pane that still has it does not bring it back. */
  forget(key: string): void {
    writeFileSync(this.#file(key, FORGOTTEN), "", { mode: 0o600 });
    rmSync(this.#file(key), { force: true });
  }

  /** Also removes what was set aside. @returns How many conversations there were. */
  forgetAll(): number {
    const records = this.list();
    for (const { conversation } of records) this.forget(recordKey(conversation));
    for (const name of this.#names().filter((each) => /\.(corrupt-\d+|new)$/.test(each))) {
      rmSync(join(this.folder, name), { force: true, recursive: true });
    }
    return records.length;
  }

  isForgotten(key: string): boolean {
    return existsSync(this.#file(key, FORGOTTEN));
  }

  /** Lets a forgotten conversation be stored again. */
  allow(key: string): void {
    if (this.isForgotten(key)) rmSync(this.#file(key, FORGOTTEN), { force: true });
  }

  /** Drops the oldest beyond the limit, but none of the `spared` keys. */
  prune(spared: ReadonlySet<string>): void {
    const marks = this.#keys(FORGOTTEN).filter((key) => !spared.has(key));
    if (marks.length > MAX_RECORDS) {
      const dated = marks
        .map((key) => this.#file(key, FORGOTTEN))
        .map((file) => ({ file, at: statSync(file).mtimeMs }));
      for (const { file } of dated.sort((a, b) => b.at - a.at).slice(MAX_RECORDS))
        rmSync(file, { force: true });
    }
    if (this.#keys(RECORD).length <= MAX_RECORDS) return;
    const keys = this.list().map(({ conversation }) => recordKey(conversation));
    const ranked = [
      ...keys.filter((key) => spared.has(key)),
      ...keys.filter((key) => !spared.has(key)),
    ];
    for (const key of ranked.slice(MAX_RECORDS)) rmSync(this.#file(key), { force: true });
  }

  #file(key: string, ending = RECORD): string {
    return join(this.folder, key + ending);
  }

  #keys(ending: string): string[] {
    return this.#names().flatMap((name) =>
      name.endsWith(ending) ? name.slice(0, -ending.length) : [],
    );
  }

  #names(): string[] {
    try {
      return readdirSync(this.folder);
    } catch (error) {
      this.#cannotRead(this.folder, error);
      return [];
    }
  }

  #load(key: string): HistoryRecord | "newer" | undefined {
    const file = this.#file(key);
    try {
      const data: unknown = JSON.parse(readFileSync(file, "utf8"));
      if (v.is(versioned, data) && data.version > RECORD_VERSION) {
        this.warn(
          "newer",
          `${this.folder} has conversations that a newer Nagi saved. They are left untouched; upgrade to see them.`,
        );
        return "newer";
      }
      const { success, output } = v.safeParse(recordSchema, data);
      if (success && recordKey(output.conversation) === key) return output;
      this.#setAside(file);
    } catch (error) {
      if (error instanceof SyntaxError) this.#setAside(file);
      else this.#cannotRead(file, error);
    }
    return undefined;
  }

  #cannotRead(path: string, error: unknown): void {
    const code = codeOf(error);
    if (code === "ENOTDIR") this.#setAside(this.folder);
    else if (code === "EISDIR") this.#setAside(path);
    else if (code !== "ENOENT") this.warn("read", `Cannot read the history: ${messageOf(error)}.`);
  }

  #setAside(path: string): void {
    const aside = `${path}.corrupt-${Date.now()}`;
    try {
      renameSync(path, aside);
      this.warn("damaged", `A part of the history is damaged, and was moved to ${aside}.`);
    } catch (error) {
      if (codeOf(error) !== "ENOENT")
        this.warn("damaged", `${path} is damaged, and cannot be moved aside: ${messageOf(error)}.`);
    }
  }
}
