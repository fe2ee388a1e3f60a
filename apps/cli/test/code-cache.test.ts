import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "./harness.js";

const STATUS = "integration status";

async function withCache() {
  const box = sandbox();
  const first = await box.run(STATUS);
  expect(first).toMatchObject({ code: 0, stderr: "" });
  const folder = join(box.home, ".cache/nagi");
  const files = readdirSync(folder).map((name) => join(folder, name));
  return { box, first, folder, files };
}

test("a second run uses the owner-only cache of the first, and says the same", async () => {
  const { box, first, folder, files } = await withCache();
  const inodes = () => files.map((file) => statSync(file).ino);
  const before = inodes();
  expect(await box.run(STATUS)).toEqual(first);
  expect(await box.run(STATUS, { env: { NODE_OPTIONS: "--max-old-space-size=999" } })).toEqual(
    first,
  );
  expect(inodes()).toEqual(before);
  expect([folder, ...files].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0]);
});

test.each([
  ["is empty", () => ""],
  ["is cut short", (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ["is another release's", (bytes) => Buffer.concat([Buffer.from("x"), bytes.subarray(1)])],
  ["is another Node's", (bytes) => Buffer.from(bytes).fill(0, 64, 80)],
])("a cache that %s is replaced", async (_, damage) => {
  const { box, first, files } = await withCache();
  const damaged = files.map((file) => Buffer.from(damage(readFileSync(file))));
  for (const [index, file] of files.entries()) writeFileSync(file, damaged[index]);
  for (let run = 0; run < 2; run++) expect(await box.run(STATUS)).toEqual(first);
  expect(files.filter((file, index) => readFileSync(file).equals(damaged[index]))).toEqual([]);
});

test("a command works where no cache can be written", async () => {
  const box = sandbox();
  box.write(".cache", "a file");
  expect(await box.run(STATUS)).toMatchObject({ code: 0, stderr: "" });
});

test("XDG_CACHE_HOME moves the cache, and NODE_DISABLE_COMPILE_CACHE turns it off", async () => {
  const box = sandbox();
  await box.run("--version", { env: { NODE_DISABLE_COMPILE_CACHE: "1" } });
  await box.run("--version", { env: { XDG_CACHE_HOME: box.home } });
  expect(readdirSync(join(box.home, "nagi"))).toHaveLength(1);
  expect(existsSync(join(box.home, ".cache"))).toBe(false);
});
