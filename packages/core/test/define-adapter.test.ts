import { defineAdapter } from "@nagi/core";
import { expect, test } from "vitest";

test.each([[[]], [undefined]])("a definition whose changes are %j is refused", (changes) => {
  const facts = { id: "mine", packageVersion: "1.0.0", configDir: { default: "~/.mine" } };
  expect(() => defineAdapter({ ...facts, changes })).toThrow("adapter mine has no changes");
});
