import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";
import * as v from "valibot";
import { version as coreVersion } from "../../../../packages/core/package.json";
import { checked } from "./checked.js";
import type { Entry } from "./runner/exchange.js";

const ranges = v.optional(v.record(v.string(), v.string()), {});
const schema = v.object({
  name: v.string(),
  version: v.string(),
  exports: v.optional(v.unknown()),
  dependencies: ranges,
  optionalDependencies: ranges,
  peerDependencies: ranges,
});

export type Manifest = v.InferOutput<typeof schema>;

/** Reads the package.json of an adapter, and refuses one that is meant for another Nagi. */
export async function readManifest(directory: string): Promise<Manifest> {
  const file = join(directory, "package.json");
  let data: unknown;
  try {
    data = JSON.parse(new TextDecoder().decode(await readFile(file)));
  } catch (error) {
    const { code = "not valid JSON" } = error as NodeJS.ErrnoException;
    throw new Error(
      `its package.json ${code === "ENOENT" ? "is missing" : `is unusable (${code})`}`,
    );
  }
  const manifest = checked(schema, data, "its package.json");
  const range = { ...manifest.dependencies, ...manifest.peerDependencies }["@nagi/core"];
  // A `file:` or `workspace:` dependency names no version.
  if (range !== undefined && validRange(range) && !satisfies(coreVersion, range)) {
    throw new Error(`it needs @nagi/core ${range}, and this Nagi has ${coreVersion}`);
  }
  return manifest;
}

export function entryOf(directory: string, { name, exports }: Manifest): Entry {
  const manifestUrl = pathToFileURL(join(directory, "package.json")).href;
  if (exports) return { manifestUrl, specifier: name };
  try {
    return { manifestUrl, specifier: pathToFileURL(createRequire(manifestUrl).resolve("./")).href };
  } catch {
    throw new Error("its package.json has no exports, and its main file is missing");
  }
}
