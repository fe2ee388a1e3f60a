import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { packageManager } from "../../../package.json";
import { packages, ROOT } from "../src/workspace.js";
import { emptyDirectory, sh } from "./outside.js";

const clone = emptyDirectory();
const PNPM = `npx -y ${packageManager}`;
const pack = (directory) =>
  sh(`${PNPM} pack --out "$PWD/packed.tgz" >&2; tar -tzf packed.tgz`, join(clone, directory));

beforeAll(async () => {
  const copy = `git ls-files -z --cached --others --exclude-standard | tar -c --null -T - | tar -xC '${clone}'`;
  await sh(`${copy}; git init -q '${clone}'`, ROOT);
});

it.each(packages)("$name is checked before it is packed", ({ directory }) => {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, directory, "package.json"), "utf8"));
  expect(scripts.prepack).toBe("node ../../tooling/prepack.mjs");
});

it.each([".", "examples/adapter-qwen"])(
  "%s gives no tarball while it cannot be built",
  async (path) => {
    await expect(pack(path)).rejects.toThrow(/is not built|tsc/);
    expect(readdirSync(join(clone, path))).not.toContain("packed.tgz");
  },
);

it("builds a package that was never built, as it is packed", async () => {
  await sh(`${PNPM} install --frozen-lockfile`, clone);
  expect(existsSync(join(clone, "packages/adapter-droid/dist"))).toBe(false);
  expect(await pack("packages/adapter-droid")).toMatch(/dist\/index\.js\n/);
  expect(existsSync(join(clone, "packages/adapter-droid/dist/index.d.ts"))).toBe(true);
  const cli = await pack("apps/cli");
  for (const file of ["dist/nagi.js", "kit/nagi-core.tgz", "kit/guide/docs/screen-rules.md"]) {
    expect(cli).toContain(`package/${file}\n`);
  }
});
