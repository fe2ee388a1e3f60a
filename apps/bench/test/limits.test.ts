import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { repositoryFile } from "../src/repository.js";

const read = (path) => readFileSync(repositoryFile(path), "utf8");

/** Such as `[64 MiB](../packages/server/src/drop-folder.ts "MAX_FILE_BYTES")`. */
const LINK = /\[([\d,.]+) ?(\w*)\]\(\.\.\/(\S+) "(.+?)"\)/g;
/** What the source may count each unit in. */
const SCALES = { "": [1], ms: [1], s: [1, 1000], h: [3.6e6], KiB: [1, 2 ** 10], MiB: [2 ** 20] };

const table = read("docs/performance.md").split("## Limits")[1];
const links = [...table.matchAll(LINK)].map((match) => match.slice(1));

test("every link in the table of limits is a checked one", () => {
  expect(links).toHaveLength(table.split("](").length - 1);
});

test.each(links)("%s %s is what %s has as %s", (amount, unit, path, name) => {
  const line = new RegExp(`\\b${name}"?(?: =|:) (.*)`).exec(read(path))?.[1] ?? "";
  const numbers = (line.replaceAll("_", "").match(/\d+(?: \* \d+)*/g) ?? []).map((product) =>
    product.split("*").reduce((total, factor) => total * Number(factor), 1),
  );
  const meanings = SCALES[unit].map((scale) => Number(amount.replaceAll(",", "")) * scale);
  expect(
    numbers.filter((number) => meanings.includes(number)),
    line,
  ).not.toEqual([]);
});
