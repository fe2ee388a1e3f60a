import { createHash } from "node:crypto";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import type { IntegrationAdapter } from "@nagi/core";

/** By package, then by path from the home: a digest of what an install writes there. */
export type Ledger = Record<string, Record<string, string>>;

const CLI = "@nagi/cli";
export const CONFIG = ".changeset/config.json";

/** Looks at the result, since much of an adapter's files comes from core. */
export async function digestInstall(adapter: IntegrationAdapter): Promise<Ledger[string]> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "nagi-")));
  try {
    const { files } = await adapter.install({ home, env: {}, createDir: true, dryRun: true });
    const digest = (text: string): string =>
      createHash("sha256").update(text.replaceAll(home, "~")).digest("hex").slice(0, 16);
    return Object.fromEntries(
      files.flatMap(({ path, after }) => (after ? [[relative(home, path), digest(after)]] : [])),
    );
  } finally {
    rmSync(home, { recursive: true });
  }
}

/**
 * Says what lacks a changeset. It needs no git history.
 * @param pending The packages that the changesets name.
 * @param ignored The packages whose versions Changesets leaves alone.
 */
export function missingChangesets(
  released: Ledger,
  now: Ledger,
  pending: string[],
  ignored: string[] = [],
): string[] {
  const missing = Object.entries(now).flatMap(([name, files]) => {
    const before = released[name];
    // A new adapter is first released as it is, but a release of core would give it a patch.
    if (!before) {
      if (!ignored.includes(name)) return `${name} is new: list it under "ignore" in ${CONFIG}`;
      return pending.includes(CLI) ? [] : `${name} is new, so ${CLI} must be released`;
    }
    const changed = Object.keys({ ...before, ...files }).filter(
      (path) => before[path] !== files[path],
    );
    if (changed.length === 0 || pending.includes(name)) return [];
    return `${name} installs a different ${changed.join(" and ")} than at its last release`;
  });
  // Changesets cannot know this: what the CLI bundles are its devDependencies.
  if (pending.length > 0 && !pending.includes(CLI)) {
    missing.push(`${CLI} bundles ${pending.join(", ")}, so it must be released too`);
  }
  return missing;
}
