import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "esbuild";

const PACKAGE_FOLDER = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/;
const folders = new Set<string>();

/** Notes each package that a build takes code from. */
export const noteBundledPackages: Plugin = {
  name: "note-bundled-packages",
  setup(bundler): void {
    bundler.onLoad({ filter: /\/node_modules\// }, ({ path }) => {
      const folder = PACKAGE_FOLDER.exec(path)?.[0];
      if (folder) folders.add(folder);
      return undefined;
    });
  },
};

function notice(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[sc]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** The notices that the bundled packages' licences ask to be passed on. */
export function bundledLicenses(): string {
  return `${[...folders]
    .map(notice)
    .sort()
    .join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
