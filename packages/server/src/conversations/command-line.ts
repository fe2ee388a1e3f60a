import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { FlagFacts, RestoreFacts } from "@nagi/core";

/** What follows an agent's executable. */
export interface CommandLine {
  args: readonly string[];
  /** They come from `ps`, which splits at every space and so hides where an argument ends. */
  split: boolean;
  /** Where its relative paths start. */
  directory: string;
}

export interface GivenFlag {
  name: string;
  /** Absent for a flag that the adapter does not list. */
  facts?: FlagFacts;
  /** What stands before a value in the same word, such as `--model=` or `-m`. */
  prefix?: string;
  values: string[];
  /** False if it may be part of a prompt, or its values may be cut short. */
  certain: boolean;
}

const isFlag = (word = ""): boolean => /^-./s.test(word);
/** This means the same for every agent that has it, so it is never an unknown flag. */
const API_KEY: FlagFacts = { names: ["--api-key"], effect: "neutral", takes: "secret" };
/** The most spaces that are looked for in one value. */
const MAX_PIECES = 32;
const CONVERSATION_ID = /^[\da-f-]{8,}$/i;

/** Finds the flags on a command line, each with its values. Prompts are passed over. */
export function readCommandLine(line: CommandLine, restore: RestoreFacts): GivenFlag[] {
  return new Reader(line, restore).read();
}

class Reader {
  readonly #table: readonly FlagFacts[];
  readonly #rest: string[];
  /** Free text has begun in a split line, so any later word may be part of that text. */
  #inText = false;

  constructor(
    private readonly line: CommandLine,
    private readonly restore: RestoreFacts,
  ) {
    this.#rest = [...line.args];
    // The short form does not say what a flag does, so each may restrict.
    const listed = new Set(restore.flags?.flatMap(({ names }) => names));
    const short = Object.entries(restore.keepFlags)
      .filter(([name]) => !listed.has(name))
      .map(
        ([name, kind]): FlagFacts => ({
          names: [name],
          effect: "either",
          takes: kind === "value" ? "name" : undefined,
        }),
      );
    this.#table = [...(restore.flags ?? []), ...short, API_KEY];
  }

  read(): GivenFlag[] {
    const { subcommands, noBarePrompt } = this.restore;
    const given: GivenFlag[] = [];
    for (let word = this.#rest.shift(); word !== undefined; word = this.#rest.shift()) {
      if (word === "--") {
        if (!this.#inText) break;
      } else if (isFlag(word)) {
        for (const flag of this.#flagsIn(word)) given.push(this.#complete(flag));
      } else if (subcommands?.includes(word)) {
        if (CONVERSATION_ID.test(this.#rest[0] ?? "")) this.#rest.shift();
      } else if (word !== "" && (!noBarePrompt || given.some(({ facts }) => !facts))) {
        this.#beginText();
      }
    }
    return given;
  }

  #beginText(): void {
    this.#inText = this.line.split;
  }

  /** The entries for a flag, in the adapter's order. */
  #entries(name: string): FlagFacts[] {
    return this.#table.filter(({ names }) => names.includes(name));
  }

  /** One word may hold a flag and its value (`--model=m`, `-mm`), or several flags (`-yc`). */
  #flagsIn(word: string): GivenFlag[] {
    const named = (name: string, prefix?: string): GivenFlag => ({
      name,
      facts: this.#entries(name).at(0),
      prefix,
      values: prefix ? [word.slice(prefix.length)] : [],
      certain: true,
    });
    const [name = ""] = word.split("=", 1);
    if (word.startsWith("--") || this.#entries(name).length > 0) {
      return [named(name, name === word ? undefined : `${name}=`)];
    }
    const letter = word.slice(0, 2);
    const first = named(letter);
    // The short form does not say whether its agent reads such words.
    if (!first.facts || !this.restore.flags) return [{ ...first, facts: undefined }];
    return first.facts.takes
      ? [named(letter, letter)]
      : [first, ...this.#flagsIn(`-${word.slice(2)}`)];
  }

  /** Takes a flag's values off the line, and chooses the entry that fits them. */
  #complete(flag: GivenFlag): GivenFlag {
    if (!flag.facts) return { ...flag, certain: !this.#inText };
    const entries = this.#entries(flag.name);
    if (this.#inText) {
      // With its value unknown, the flag is taken at its most important.
      return { ...flag, facts: entries.find(mayRestrict) ?? flag.facts, certain: false };
    }
    const { takes, optional } = flag.facts;
    // `--auto=false` and `--auto false` turn a switch off, for some agents.
    if (!takes) return { ...flag, certain: !flag.prefix && this.#rest[0] !== "false" };

    const takesAnyWord = !optional && this.restore.flags !== undefined;
    const first =
      flag.values[0] ?? (takesAnyWord || !isFlag(this.#rest[0]) ? this.#rest.shift() : undefined);
    if (first === undefined) return { ...flag, certain: optional ?? false };

    const facts = entries.find(({ only }) => !only || only.some((each) => fits(each, first)));
    const isList = (takes === "names" || takes === "paths") && !flag.prefix;
    const values = [this.#wholeValue(first, facts), ...(isList ? this.#laterItems(facts) : [])];
    const whole = values.filter((value) => value !== undefined);
    const certain = whole.length === values.length;
    if (!certain || facts?.takes === "text") this.#beginText();
    return { ...flag, facts, values: whole, certain };
  }

  /** The rest of a list. A prompt that follows it runs into it, and must not be saved as an item. */
  #laterItems(facts: FlagFacts | undefined): (string | undefined)[] {
    const items: (string | undefined)[] = [];
    while (this.#rest.length > 0 && !isFlag(this.#rest[0])) {
      const item = this.#wholeValue(this.#rest.shift() ?? "", facts);
      if (item === undefined || this.restore.noBarePrompt || this.#isSurelyItem(item, facts)) {
        items.push(item);
      } else if (this.line.split) {
        // This may be a prompt's first word. A word in lower case is likelier to be that than a name.
        this.#beginText();
        items.push(/^[a-z]+$/.test(item) ? undefined : item);
      } else if (!isProse(item)) items.push(item);
    }
    return items;
  }

  #isSurelyItem(item: string, facts: FlagFacts | undefined): boolean {
    return facts?.takes === "paths"
      ? existsSync(resolve(this.line.directory, item))
      : /^\w+\(.*\)$/.test(item);
  }

  /** Joins the pieces of a value that `ps` has split. Nothing, if its end cannot be told. */
  #wholeValue(first: string, facts: FlagFacts | undefined): string | undefined {
    if (!this.line.split) return first;
    const rest = this.#rest;
    const joined = (more: number): string => [first, ...rest.slice(0, more)].join(" ");
    const lengths = Array.from({ length: Math.min(rest.length, MAX_PIECES) + 1 }, (_, at) => at);
    let more: number | undefined = 0;
    if (facts?.takes === "path" || facts?.takes === "paths") {
      more = lengths.findLast((each) => existsSync(resolve(this.line.directory, joined(each))));
      const standsAlone = rest.length === 0 || isFlag(rest[0]);
      if (standsAlone && isClosed(first)) more ??= 0;
    } else if (facts?.takes === "name" || facts?.takes === "names") {
      const goesOn = (each: number): boolean =>
        joined(each).endsWith(",") && each < rest.length && !isFlag(rest[each]);
      more = lengths.find((each) => isClosed(joined(each)) && !goesOn(each));
    }
    // `ps` prints a control character as an escape, which cannot be told from the same text.
    if (more === undefined || /\\(\d{3}|[M^])/.test(joined(more))) return undefined;
    return [first, ...rest.splice(0, more)].join(" ");
  }
}

export function mayRestrict({ effect }: FlagFacts): boolean {
  return effect === "restricts" || effect === "either";
}

/** Whether the text has a word in lower case beside another, outside brackets and comma lists. */
function isProse(text: string): boolean {
  const words = text
    .replace(/\(.*?\)/g, "")
    .replace(/\s*,\s*/g, ",")
    .trim()
    .split(/\s+/);
  return words.length > 1 && words.some((word) => /^[a-z]+$/.test(word));
}

/** Whether every bracket and double quote that the text opens is closed. */
function isClosed(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(/[([{]/g) <= count(/[)\]}]/g) && count(/"/g) % 2 === 0;
}

/** Compares a value with one pattern of `FlagFacts.only`. */
function fits(pattern: string, value: string): boolean {
  const source = pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", "[\\w-]+");
  const plain = value.replace(/\s*=\s*/, "=").replace(/=(["'])(.*)\1$/, "=$2");
  return new RegExp(`^${source}${pattern.endsWith("=") ? "" : "$"}`).test(plain);
}
