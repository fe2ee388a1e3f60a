import { expect, test } from "vitest";
import { enabledPlugin as change, install, uninstall } from "./config-changes.js";

const created = "plugins:\n  enabled:\n    - nagi\n";

test.each([
  ["an empty file", "", created],
  ["a file of comments", "# mine\n", `# mine\n${created}`],
  [
    "the file's indent, below the last section's comments",
    "a:\n    b: 1\n    # c: 2\n",
    "a:\n    b: 1\n    # c: 2\nplugins:\n    enabled:\n        - nagi\n",
  ],
  [
    "dashes level with the key",
    "plugins:\n  enabled:\n  - a # why\nb: 1",
    "plugins:\n  enabled:\n  - a # why\n  - nagi\nb: 1",
  ],
  ["a flow list", "plugins:\n  enabled: [a] # c\n", "plugins:\n  enabled: [a, nagi] # c\n"],
  ["an empty flow list", "plugins:\n  enabled: []\n", "plugins:\n  enabled: [nagi]\n"],
  ["a flow mapping", "{a: 1}\n", "{a: 1, plugins: {enabled: [nagi]}}\n"],
  [
    "a list that is commented out",
    "plugins:\n  enabled:\n  # - a\n",
    "plugins:\n  enabled:\n  # - a\n    - nagi\n",
  ],
  ["a last value that a line break would change", "a: |\n  text", `${created}a: |\n  text`],
  ["CR line endings", "# c\ra: 1\r", `# c\ra: 1\r${created.replaceAll("\n", "\r")}`],
  ["a document end marker", "---\na: 1\n...\n", `---\na: 1\n${created}...\n`],
])("installs and uninstalls: %s", (_, before, after) => {
  expect(install(change, before)).toBe(after);
  expect(uninstall(change, after)).toBe(before);
});

test("replaces a written-out null", () => {
  expect(install(change, "plugins:\n  enabled: ~ # c\n")).toBe("plugins:\n  enabled: [nagi] # c\n");
});

test("does not add a name that is there in quotes", () => {
  const text = 'plugins:\n  enabled: ["nagi", a]\n';
  expect(install(change, text)).toBe(text);
});

test.each([
  ["a comment beside ours", created.replace("nagi", "nagi # why"), "# why\n"],
  ["a later item", `${created}    - a\n`, "plugins:\n  enabled:\n    - a\n"],
  ["a later key", `${created}  disabled: [nagi]\n`, "plugins:\n  disabled: [nagi]\n"],
  ["the others among twins", "plugins: {enabled: [nagi, a, nagi]}", "plugins: {enabled: [a]}"],
  ["the rest of a plain list", "plugins:\n- a\n- nagi\n", "plugins:\n- a\n"],
])("uninstall keeps %s", (_, before, after) => {
  expect(uninstall(change, before).trimStart()).toBe(after);
});

test.each([
  ["a: 1\nplugins:\n  - a\n", '/f (line 2): "plugins" is a plain list, but only "plugins.enabled"'],
  ["plugins:\n  enabled: a\n", '(line 2): "plugins.enabled" is a string, but must be a list'],
  ["- a\n", "the top level is a list, but must be a mapping"],
  ["plugins: {}\nplugins: {}\n", '(line 2): "plugins" is set a second time'],
  ["a: &x [b]\nplugins:\n  enabled: *x\n", '(line 3): "plugins.enabled" comes from an alias'],
  ["a: &x {enabled: [b]}\nplugins:\n  <<: *x\n", '"plugins.enabled" comes from an alias'],
  ["a: 1\nb: *gone\n", "/f is not valid YAML (line 2)"],
  ["a:\n\tb: 1\n", "/f is not valid YAML (line 2)"],
  ["a: 1\n---\nb: 2\n", "(line 2): more than one document"],
])("refuses %j", (text, message) => {
  expect(() => install(change, text)).toThrow(message);
});

test("uninstall refuses a file that it cannot parse", () => {
  expect(() => uninstall(change, "a: [\n")).toThrow("/f is not valid YAML");
});

test("aliases that loop or multiply do not hang it", () => {
  const levels = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`);
  const text = `a0: &a0 [*a0]\n${levels.join("")}`;
  expect(install(change, text)).toBe(text + created);
});

test("a file that is nested too deeply is called so", () => {
  const text = `a: ${"[".repeat(20_000)}${"]".repeat(20_000)}`;
  expect(() => install(change, text)).toThrow("/f is nested too deeply");
});
