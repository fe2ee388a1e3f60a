import { type BracketList, HASH_PUNCTUATION } from "./bracket-list.js";
import type { DataPath } from "./data.js";
import { type Source, syntaxError } from "./source.js";
import { lineAt, type Span, skipBlanksBack } from "./text.js";
import { parseToml } from "./toml-parse.js";

/** What holds key-value pairs: the top of the file, a `[table]` or an inline table. */
export interface TomlSection {
  path: DataPath;
  pairs: TomlPair[];
  header?: Span;
  inline?: BracketList;
}

export interface TomlPair extends Span {
  /** From the root of the file. */
  path: DataPath;
  value: Span | BracketList;
}

/** Where things stand in a TOML file. */
export interface TomlLayout {
  sections: TomlSection[];
  comments: Span[];
}

const BLANKS = /\s*/y;
const COMMENT = /#[^\r\n]*/y;
const KEY = /[ \t]*([\w-]+|"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*')[ \t]*/y;
const SCALAR = new RegExp(
  [
    /"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"{3,5}/,
    /'''[\s\S]*?'{3,5}/,
    /"[^"\\]*(?:\\.[^"\\]*)*"/,
    /'[^']*'/,
    /[^,\]}#\r\n]+/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "y",
);

/**
 * Finds the offsets in a file that `parseToml` has accepted. The parsers that keep offsets take
 * seconds and a gigabyte for a file of 5 MB, and overflow the stack on one long string.
 */
export function scanToml(source: Source): TomlLayout {
  return new Scanner(source).scan();
}

class Scanner {
  readonly #layout: TomlLayout = { sections: [], comments: [] };
  /** The last index of each `[[list]]` so far, by its path. */
  readonly #lastIndexes = new Map<string, number>();
  #at = 0;

  constructor(private readonly source: Source) {}

  scan(): TomlLayout {
    let section = this.#open([]);
    while (this.#skipSpace() < this.source.text.length) {
      if (this.source.text[this.#at] === "[") section = this.#header();
      else this.#pair(section);
    }
    return this.#layout;
  }

  #open(path: DataPath): TomlSection {
    const section = { path, pairs: [] };
    this.#layout.sections.push(section);
    return section;
  }

  #header(): TomlSection {
    const start = this.#at;
    const isList = this.#take("[[");
    if (!isList) this.#take("[");
    const keys = this.#keys();
    this.#take(isList ? "]]" : "]");
    const path: (string | number)[] = [];
    for (const [depth, key] of keys.entries()) {
      path.push(key);
      const id = JSON.stringify(path);
      if (isList && depth === keys.length - 1) {
        this.#lastIndexes.set(id, (this.#lastIndexes.get(id) ?? -1) + 1);
      }
      const index = this.#lastIndexes.get(id);
      if (index !== undefined) path.push(index);
    }
    return Object.assign(this.#open(path), { header: { start, end: this.#at } });
  }

  #pair(section: TomlSection): TomlPair {
    const start = this.#at;
    const path = [...section.path, ...this.#keys()];
    this.#take("=");
    this.#skipSpace();
    const value = this.#value(path);
    const pair = { start, end: value.end, path, value };
    section.pairs.push(pair);
    return pair;
  }

  #keys(): string[] {
    const keys: string[] = [];
    do {
      const key = this.#expect(KEY).trim();
      if (key.includes("\\"))
        keys.push(`${parseToml({ ...this.source, text: `key = ${key}` }).key}`);
      else keys.push(/^["']/.test(key) ? key.slice(1, -1) : key);
    } while (this.#take("."));
    return keys;
  }

  #value(path: DataPath): Span | BracketList {
    const start = this.#at;
    if (this.#take("[")) return this.#items(start, "]", (index) => this.#value([...path, index]));
    if (this.#take("{")) {
      const section = this.#open(path);
      section.inline = this.#items(start, "}", () => this.#pair(section));
      return section.inline;
    }
    this.#expect(SCALAR);
    return { start, end: skipBlanksBack(this.source.text, this.#at) };
  }

  #items(start: number, close: string, item: (index: number) => Span): BracketList {
    const items: Span[] = [];
    for (this.#skipSpace(); !this.#take(close); this.#skipSpace()) {
      if (!this.#take(",")) items.push(item(items.length));
    }
    return { start, end: this.#at, items, punctuation: HASH_PUNCTUATION };
  }

  /** Moves past blanks, line breaks and comments, and returns the new offset. */
  #skipSpace(): number {
    for (this.#expect(BLANKS); this.source.text[this.#at] === "#"; this.#expect(BLANKS)) {
      const start = this.#at;
      this.#expect(COMMENT);
      this.#layout.comments.push({ start, end: this.#at });
    }
    return this.#at;
  }

  #take(token: string): boolean {
    const found = this.source.text.startsWith(token, this.#at);
    if (found) this.#at += token.length;
    return found;
  }

  #expect(pattern: RegExp): string {
    const { path, text } = this.source;
    pattern.lastIndex = this.#at;
    const match = pattern.exec(text);
    if (!match)
      throw syntaxError({ path, text }, "TOML", lineAt(text, this.#at), "unexpected text");
    this.#at = pattern.lastIndex;
    return match[0];
  }
}

export function commentsIn(text: string, layout: TomlLayout, { start, end }: Span): string[] {
  if (!text.slice(start, end).includes("#")) return [];
  return layout.comments
    .filter((comment) => comment.start >= start && comment.end <= end)
    .map((comment) => text.slice(comment.start, comment.end));
}

export function startsWith(path: DataPath, prefix: DataPath): boolean {
  return prefix.every((step, index) => path[index] === step);
}

export function findPair(
  { sections }: TomlLayout,
  path: DataPath,
): { section: TomlSection; pair: TomlPair } | undefined {
  for (const section of sections) {
    const pair = section.pairs.find(
      (it) => it.path.length === path.length && startsWith(it.path, path),
    );
    if (pair) return { section, pair };
  }
  return undefined;
}

/** Where `path` is first written, as a pair or in a header; else where what holds it is. */
export function offsetOf({ sections }: Pick<TomlLayout, "sections">, path: DataPath): number {
  for (const section of sections) {
    if (section.header && startsWith(section.path, path)) return section.header.start;
    const pair = section.pairs.find((it) => startsWith(it.path, path));
    if (pair) return pair.start;
  }
  return path.length > 1 ? offsetOf({ sections }, path.slice(0, -1)) : 0;
}
