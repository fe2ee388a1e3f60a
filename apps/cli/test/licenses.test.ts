import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { CLI } from "./harness.js";

it("ships the licences of what every kind of bundle holds", () => {
  const text = readFileSync(join(dirname(CLI), "THIRD-PARTY-LICENSES.txt"), "utf8");
  for (const name of ["commander", "string-width", "yaml", "@xterm/headless"]) {
    expect(text).toMatch(new RegExp(`^${name} \\d\\S+ \\((MIT|ISC)\\)$`, "m"));
  }
  expect(text).toContain("Permission is hereby granted");
});
