import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** Where `pnpm tarballs` puts them. */
const TARBALLS = join(ROOT, "tarballs");

export interface Package {
  name: string;
  version: string;
  exports?: Record<string, { types: string; default: string }>;
  /** From the root. */
  directory: string;
  tarball: string;
}

/** Every package that is released. */
export const packages: readonly Package[] = ["packages", "apps"]
  .flatMap((parent) => readdirSync(join(ROOT, parent)).map((name) => join(parent, name)))
  .filter((directory) => existsSync(join(ROOT, directory, "package.json")))
  .flatMap((directory) => {
    const manifest = JSON.parse(readFileSync(join(ROOT, directory, "package.json"), "utf8"));
    const file = `${manifest.name.replace("@nagi/", "nagi-")}-${manifest.version}.tgz`;
    return manifest.private ? [] : { ...manifest, directory, tarball: join(TARBALLS, file) };
  });

export const libraries: readonly Package[] = packages.filter(({ exports }) => exports);

export const adapters: readonly Package[] = packages.filter(({ name }) =>
  /^@nagi\/adapter-(?!testkit$)/.test(name),
);
