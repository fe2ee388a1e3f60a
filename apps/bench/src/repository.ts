import { fileURLToPath } from "node:url";

/** The absolute path of a file of the repository. `src` and `dist` are equally deep in it. */
export function repositoryFile(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}
