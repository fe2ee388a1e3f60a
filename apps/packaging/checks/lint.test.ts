import { readFileSync } from "node:fs";
import { join } from "node:path";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { expect, it } from "vitest";
import { packages, ROOT } from "../src/workspace.js";
import { sh } from "./outside.js";

it.each(packages)("$name passes publint and attw", async ({ tarball, exports }) => {
  const pack = { tarball: new Uint8Array(readFileSync(tarball)).buffer };
  const { messages, pkg } = await publint({ pack, level: "warning" });
  expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);

  // The CLI has nothing to import, so no types to get wrong.
  if (!exports) return;
  const attw = join(ROOT, "apps/packaging/node_modules/.bin/attw");
  const report = await sh(`'${attw}' '${tarball}' --profile esm-only --no-definitely-typed`, ROOT);
  // attw lets a package with no types pass.
  expect(report).not.toContain("does not contain types");
});
