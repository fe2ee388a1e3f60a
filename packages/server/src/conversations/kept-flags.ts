import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { RestoreFacts } from "@nagi/core";
import { maySave } from "../model/secrets.js";
import { type CommandLine, type GivenFlag, mayRestrict, readCommandLine } from "./command-line.js";

/** Stands for flags whose names cannot be told, or may be the user's own text. */
export const UNNAMED = "?";
/** Stands for all the flags of an agent that overwrote its arguments before they were seen. */
export const UNSEEN = "*";

/** A control character, or a pipe that ended with the process. */
const NOT_REPEATABLE = /\p{Cc}|^\/(dev|proc\/\w+)\/fd\//u;
const INLINE_JSON = /^\s*[{[]/;

/** What a resume does with each flag of a command line. */
export interface KeptFlags {
  /** The arguments to repeat. */
  flags: string[];
  /** The names of the flags whose loss holds the resume. */
  lost: string[];
  /** The names of the other flags that cannot be repeated. */
  leftOut: string[];
  /** The files that the restricting flags name. An agent may pass over one that has gone. */
  files: string[];
  /** What the flags mean depends on the directory in which they were given. */
  relative: boolean;
}

/**
 * Decides which flags a resume repeats. Prompts and secrets are never among them.
 * @param fixed Arguments that the agent will get in any case, from its profile.
 */
export function keptFlags(
  line: CommandLine,
  restore: RestoreFacts,
  fixed: readonly string[] = [],
): KeptFlags {
  const given = readCommandLine(line, restore);
  const wanted = given.filter(({ facts }) => facts?.effect !== "conversation");
  const kept = wanted.filter((flag) => isRepeatable(flag, restore));
  const others = readCommandLine({ ...line, args: fixed, split: false }, restore);
  // An unknown flag may be what kept the agent's rights in check.
  const unknownMatters = restore.neverAsks || [...kept, ...others].some(mayWiden);
  // The short form has no way to say that a value is optional, so a missing one is no loss.
  const holds = ({ facts, certain }: GivenFlag): boolean | undefined =>
    facts
      ? mayRestrict(facts) && (certain || line.split || Boolean(restore.flags))
      : unknownMatters;
  const dropped = wanted.filter((flag) => !kept.includes(flag) && (flag.facts ?? restore.flags));
  const filesOf = (flag: GivenFlag): string[] =>
    flag.values.flatMap((value) => fileOf(flag, value, line.directory) ?? []);
  return {
    flags: kept.flatMap(wordsOf),
    lost: namesOf(dropped.filter(holds)),
    leftOut: namesOf(dropped.filter((flag) => !holds(flag) && (flag.facts ?? flag.certain))),
    files: kept.filter(holds).flatMap(filesOf),
    relative: kept.some(
      (flag) =>
        flag.facts?.changesDirectory ?? filesOf(flag).some((file) => !flag.values.includes(file)),
    ),
  };
}

/**
 * Where to resume an agent that was started in one directory and has moved to another, such as a
 * worktree, and the flags that mean there what they meant at the start.
 */
export function afterMove(
  args: readonly string[],
  restore: RestoreFacts,
  { from, to }: { from: string; to: string },
): { flags: readonly string[]; cwd: string } {
  const given = readCommandLine({ args, split: false, directory: from }, restore);
  if (from === to || given.some(({ facts }) => facts?.changesDirectory)) {
    return { flags: args, cwd: from };
  }
  const absolute = (flag: GivenFlag): string[] =>
    wordsOf({ ...flag, values: flag.values.map((value) => fileOf(flag, value, from) ?? value) });
  return { flags: given.flatMap(absolute), cwd: to };
}

/** The file that a flag's value names, if it does name one. */
function fileOf({ facts }: GivenFlag, value: string, directory: string): string | undefined {
  const file = resolve(directory, value);
  return facts?.takes?.startsWith("path") && value !== "" && existsSync(file) ? file : undefined;
}

/** Takes the flags that only widen out of a kept list, and gives their names. */
export function withoutWidening(
  args: readonly string[],
  restore: RestoreFacts,
): { flags: string[]; removed: string[] } {
  const given = readCommandLine({ args, split: false, directory: "/" }, restore);
  const widening = given.filter(({ facts }) => facts?.effect === "widens");
  return {
    flags: given.filter((flag) => !widening.includes(flag)).flatMap(wordsOf),
    removed: namesOf(widening),
  };
}

function isRepeatable({ facts, certain, values }: GivenFlag, restore: RestoreFacts): boolean {
  if (!facts || !certain || facts.takes === "secret" || facts.takes === "text") return false;
  // The short form vouches for its flags' values, whatever they look like.
  if (restore.flags && values.some((value) => INLINE_JSON.test(value))) return false;
  return values.every((value) => maySave(value) && !NOT_REPEATABLE.test(value));
}

function mayWiden({ facts }: GivenFlag): boolean {
  return facts?.effect === "widens" || facts?.effect === "either";
}

export function wordsOf({ name, prefix, values }: GivenFlag): string[] {
  return prefix ? [prefix + values.join("")] : [name, ...values];
}

function namesOf(flags: readonly GivenFlag[]): string[] {
  const nameOf = ({ name, facts, certain }: GivenFlag): string =>
    facts || (certain && /^--?[a-z][a-z-]{0,40}$/i.test(name)) ? name : UNNAMED;
  return [...new Set(flags.map(nameOf))];
}
