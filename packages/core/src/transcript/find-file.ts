import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";

/** Gives the newest file that fits a pattern with `*` and `{id}` in it. */
export type FindFile = (pattern: string, id: string) => Promise<string | undefined>;

/** `{id}`, or `{id:8}` for its first 8 characters. */
const ID = /\{id(?::(\d+))?\}/;

interface Entry {
  folder: string;
  name: string;
}

/**
 * Finds files below a directory. What comes before the id is listed only once, however many ids are
 * looked for. Only names that the folders list are compared, so an id cannot lead out of them.
 */
export function fileFinder(directory: string): FindFile {
  const listings = new Map<string, Promise<EndingIn>>();

  return async (pattern, id) => {
    const steps = pattern.split("/");
    const at = steps.findIndex((step) => ID.test(step));
    const above = steps.slice(0, at);
    const key = above.join("/");
    const listing =
      listings.get(key) ?? descend([directory], above, id).then(entriesIn).then(byEnding);
    listings.set(key, listing);
    const [step = "", ...below] = steps.slice(at);
    const candidates = (await listing)(piecesOf(step, id).at(-1) ?? "");
    return newest(await descend(fitting(candidates, step, id), below, id));
  };
}

type EndingIn = (ending: string) => readonly Entry[];

/** An agent may have thousands of transcripts, which would otherwise be compared for every id. */
function byEnding(entries: readonly Entry[]): EndingIn {
  const found = new Map<string, Entry[]>();
  const lengths = new Set<number>();
  return (ending) => {
    if (ending === "") return entries;
    for (const entry of lengths.has(ending.length) ? [] : entries) {
      if (entry.name.length < ending.length) continue;
      const key = entry.name.slice(-ending.length);
      const alike = found.get(key) ?? [];
      found.set(key, alike);
      alike.push(entry);
    }
    lengths.add(ending.length);
    return found.get(ending) ?? [];
  };
}

/** The text between the stars of one step of a pattern. */
function piecesOf(step: string, id: string): string[] {
  return step
    .split("*")
    .map((piece) => piece.replace(ID, (_, length) => id.slice(0, length && Number(length))));
}

async function descend(from: string[], steps: readonly string[], id: string): Promise<string[]> {
  let found = from;
  for (const step of steps) found = fitting(await entriesIn(found), step, id);
  return found;
}

async function entriesIn(folders: readonly string[]): Promise<Entry[]> {
  const listings = folders.map(async (folder) =>
    (await readdir(folder).catch(() => [])).map((name) => ({ folder, name })),
  );
  return (await Promise.all(listings)).flat();
}

function fitting(entries: readonly Entry[], step: string, id: string): string[] {
  const pieces = piecesOf(step, id);
  const last = pieces.pop() ?? "";
  const fits = (name: string): boolean =>
    pieces.length === 0
      ? name === last
      : name.endsWith(last) && beginsWith(name.slice(0, name.length - last.length), pieces);
  return entries.filter(({ name }) => fits(name)).map(({ folder, name }) => join(folder, name));
}

/** Whether text starts with the first piece, and has the others after it in order. */
function beginsWith(text: string, pieces: readonly string[]): boolean {
  let end = 0;
  for (const [index, piece] of pieces.entries()) {
    const at = text.indexOf(piece, end);
    if (at === -1 || (index === 0 && at > 0)) return false;
    end = at + piece.length;
  }
  return true;
}

/** A project that was moved or copied may have left an older copy behind. */
async function newest(files: readonly string[]): Promise<string | undefined> {
  if (files.length < 2) return files[0];
  const dated = files.map(async (file) => ({
    file,
    at: (await stat(file).catch(() => undefined))?.mtimeMs ?? 0,
  }));
  return (await Promise.all(dated)).sort((a, b) => b.at - a.at)[0]?.file;
}
