import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import claude from "../src/index.js";

it("gives a state for each status that a real run wrote", () => {
  const files = readFileSync(new URL("fixtures/status-files.jsonl", import.meta.url), "utf8");
  const states = files
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map(
      (file) =>
        claude.statusFile.rules.find(({ when }) =>
          Object.keys(when).every((name) => file[name] === when[name]),
        )?.state,
    );
  // At the start, at rest, in a turn, at an approval, at a question, beside a shell, in a menu.
  expect(states).toEqual([undefined, "idle", "working", "blocked", "blocked", "idle", "idle"]);
});
