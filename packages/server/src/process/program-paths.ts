import { realpath, stat } from "node:fs/promises";
import { isAbsolute, resolve } from "node:path";
import { findEntryScript } from "./entry-script.js";
import type { Program } from "./process-table.js";

/** The most spaces that are looked for in one path. */
const MAX_PIECES = 8;

/** Gives a process's directory. It is asked for only if a path is relative. */
type Directory = () => Promise<string | undefined>;

/** Where a command and, under an interpreter, its script lead once links are followed. */
export async function realPathsOf(
  { argv, executable }: Program,
  directory: Directory,
): Promise<string[]> {
  const script = findEntryScript(argv, executable)?.scriptIndex ?? 0;
  const realPaths: string[] = [];
  for (const path of new Set([argv[0] ?? "", argv[script] ?? ""])) {
    const base = await baseOf(path, directory);
    const real = base && (await realpath(resolve(base, path)).catch(() => undefined));
    if (real) realPaths.push(real);
  }
  return realPaths;
}

/**
 * Splits a line of `ps` at each space, except within the paths of its program, of an interpreter's
 * options and of its script. The arguments after those stay in pieces, empty ones included.
 */
export async function splitCommand(line: string, directory: Directory): Promise<string[]> {
  const words = line.split(" ");
  for (let at = 0; at <= (findEntryScript(words)?.scriptIndex ?? 0); at++) {
    const length = await piecesOfFile(words.slice(at, at + MAX_PIECES + 1), directory);
    words.splice(at, length, words.slice(at, at + length).join(" "));
  }
  return words;
}

/** How many of these words it takes to name a file; one if none do. */
async function piecesOfFile(words: readonly string[], directory: Directory): Promise<number> {
  const [first = "", ...rest] = words;
  const start = first.replace(/^--[\w-]+=/, "");
  const base = rest.length > 0 && (await baseOf(start, directory));
  for (let more = 0; base && more <= rest.length; more++) {
    const path = resolve(base, [start, ...rest.slice(0, more)].join(" "));
    if ((await stat(path).catch(() => undefined))?.isFile()) return more + 1;
  }
  return 1;
}

/** Where a path starts. A bare name is no path. */
async function baseOf(path: string, directory: Directory): Promise<string | undefined> {
  if (!path.includes("/")) return undefined;
  return isAbsolute(path) ? "/" : directory();
}
