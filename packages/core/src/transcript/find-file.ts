import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";

/** Gives the newest file that fits a pattern with `*` and `{id}` in it. */
export type FindFile = (pattern: string, id: string) => Promise<string | undefined>;

/**
 * Finds files below a directory, and lists each folder only once. Only names that the folders list
 * are compared, so an id cannot lead out of them.
 */
export function fileFinder(directory: string): FindFile {
  const listings = new Map<string, Promise<string[]>>();
  function namesIn(folder: string): Promise<string[]> {
    const names = listings.get(folder) ?? readdir(folder).catch(() => []);
    listings.set(folder, names);
    return names;
  }

  return async (pattern, id) => {
    let found = [directory];
    for (const step of pattern.split("/")) {
      const pieces = step
        .split("*")
        .map((piece) => piece.replace("{id}", () => id).replace(/\W/g, "\\$&"));
      const fits = new RegExp(`^${pieces.join(".*")}$`);
      const below = found.map(async (folder) =>
        (await namesIn(folder)).filter((name) => fits.test(name)).map((name) => join(folder, name)),
      );
      found = (await Promise.all(below)).flat();
    }
    if (found.length < 2) return found[0];
    // A project that was moved or copied may have left an older copy behind.
    const dated = found.map(async (file) => ({
      file,
      at: (await stat(file).catch(() => undefined))?.mtimeMs ?? 0,
    }));
    return (await Promise.all(dated)).sort((a, b) => b.at - a.at)[0]?.file;
  };
}
