import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import readChangesets from "@changesets/read";
import { expect, it } from "vitest";
import { CONFIG, digestInstall, missingChangesets } from "../src/installed-files.js";
import { adapters, ROOT } from "../src/workspace.js";

const LEDGER = join(ROOT, ".changeset/installed-files.json");

it("has a changeset for each adapter whose installed files have changed", async () => {
  const now = {};
  for (const { name, directory } of adapters) {
    now[name] = await digestInstall((await import(join(ROOT, directory, "src/index.ts"))).default);
  }
  const { ignore, ...config } = JSON.parse(readFileSync(join(ROOT, CONFIG), "utf8"));
  // `pnpm release:version` does this, once the changesets have become versions.
  if (import.meta.env.MODE === "record") {
    writeFileSync(LEDGER, `${JSON.stringify(now, undefined, 2)}\n`);
    writeFileSync(join(ROOT, CONFIG), `${JSON.stringify(config, undefined, 2)}\n`);
  }
  const pending = (await readChangesets(ROOT))
    .flatMap(({ releases }) => releases)
    .flatMap(({ name, type }) => (type === "none" ? [] : name));
  const missing = missingChangesets(JSON.parse(readFileSync(LEDGER, "utf8")), now, pending, ignore);
  expect(missing, "Run `pnpm changeset`, and select these").toEqual([]);
});
