import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { RestoreFacts } from "@nagi/core";
import { type CommandLine, type GivenFlag, mayRestrict, readCommandLine } from "./command-line.js";
import { maySave } from "./secrets.js";

/** Stands for flags whose names cannot be told, or may be the user's own text. */
export const UNNAMED = "?";

/** Inline JSON, a control character, or a pipe that ended with the process. */
const NOT_REPEATABLE = /^\s*[{[]|\p{Cc}|^\/(dev|proc\/\w+)\/fd\//u;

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
  /** The flags take the agent to another directory, so they must be repeated from the first. */
  changeDirectory: boolean;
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
  const kept = wanted.filter(isRepeatable);
  const others = readCommandLine({ ...line, args: fixed, split: false }, restore);
  // An unknown flag may be what kept the agent's rights in check.
  const unknownMatters = restore.neverAsks || [...kept, ...others].some(mayWiden);
  const holds = ({ facts }: GivenFlag): boolean | undefined =>
    facts ? mayRestrict(facts) : unknownMatters;
  const dropped = wanted.filter((flag) => !kept.includes(flag) && (flag.facts ?? restore.flags));

  const moves = ({ facts }: GivenFlag): boolean | undefined => facts?.changesDirectory;
  // A conversation in a worktree is resumed there, where a relative path would mean another file.
  const inWorktree = given.some((flag) => moves(flag) && !wanted.includes(flag));
  const fileOf = ({ facts }: GivenFlag, value: string): string | undefined => {
    const file = resolve(line.directory, value);
    return facts?.takes?.startsWith("path") && value !== "" && existsSync(file) ? file : undefined;
  };
  const spell = (flag: GivenFlag): string[] =>
    wordsOf({
      ...flag,
      values: flag.values.map((value) => (inWorktree && fileOf(flag, value)) || value),
    });
  return {
    flags: kept.flatMap(spell),
    lost: namesOf(dropped.filter(holds)),
    leftOut: namesOf(dropped.filter((flag) => !holds(flag) && (flag.facts ?? flag.certain))),
    files: kept.filter(holds).flatMap((flag) => flag.values.flatMap((v) => fileOf(flag, v) ?? [])),
    changeDirectory: !inWorktree && kept.some(moves),
  };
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

function isRepeatable({ facts, certain, values }: GivenFlag): boolean {
  if (!facts || !certain || facts.takes === "secret" || facts.takes === "text") return false;
  return values.every((value) => maySave(value) && !NOT_REPEATABLE.test(value));
}

function mayWiden({ facts }: GivenFlag): boolean {
  return facts?.effect === "widens" || facts?.effect === "either";
}

function wordsOf({ name, prefix, values }: GivenFlag): string[] {
  return prefix ? [prefix + values.join("")] : [name, ...values];
}

function namesOf(flags: readonly GivenFlag[]): string[] {
  const nameOf = ({ name, facts, certain }: GivenFlag): string =>
    facts || (certain && /^--?[a-z][a-z-]{0,40}$/i.test(name)) ? name : UNNAMED;
  return [...new Set(flags.map(nameOf))];
}
