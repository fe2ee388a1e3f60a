import { tomlKey } from "@nagi/core";
import { describe, expect, test } from "vitest";
import {
  COMMAND,
  featureFlag,
  hookTables,
  install,
  OLD_COMMAND,
  uninstall,
} from "./config-changes.js";

describe("tomlKey", () => {
  test.each([
    ["no file", undefined, "[features]\nhooks = true\n"],
    ["no table", "a = 1", "a = 1\n\n[features]\nhooks = true"],
    [
      "a table, above the next table's comment",
      "[features]\r\n  a = 1 # a\r\n\r\n# b\r\n[b]\r\n",
      "[features]\r\n  a = 1 # a\r\n  hooks = true\r\n\r\n# b\r\n[b]\r\n",
    ],
    ["false", "[features]\nhooks=false # off\n", "[features]\nhooks=true # off\n"],
    ["inline", "features = { a = 1 } # c\n", "features = { a = 1, hooks = true } # c\n"],
    ["dotted", "features.a = 1\n[b]\n", "features.a = 1\nfeatures.hooks = true\n[b]\n"],
    ["only a subtable", "[features.a]\n", "[features.a]\n\n[features]\nhooks = true\n"],
    ["superseded keys", "old = true\n[features]\nold = true\n", "[features]\nhooks = true\n"],
    ["quoted keys", "['features']\n\"old\" = true\n", "['features']\nhooks = true\n"],
    ["an escaped superseded key", '[features]\n"\\u006fld" = 1\n', "[features]\nhooks = true\n"],
    ["a superseded inline key", "features = { old = true }", "features = { hooks = true }"],
    ["a superseded key's comment", "features.old = 1 # why\n", "# why\nfeatures.hooks = true\n"],
    [
      "values that JavaScript cannot hold",
      "n = 9223372036854775807\nf = nan\n[features]\n",
      "n = 9223372036854775807\nf = nan\n[features]\nhooks = true\n",
    ],
  ])("%s", (_, before, after) => {
    expect(install(featureFlag, before)).toBe(after);
    expect(uninstall(featureFlag, after)).toBe(after);
  });

  test("finds its way past every kind of string, however long", () => {
    const strings = [`"${"x\\n".repeat(200_000)}"`, '"""\n[a]\\"""#"""""', "''''#''''", "'\\'"];
    const text = `a = [${strings.join(", ")}]\n["\\u0066eatures"]\nday = 2024-01-02 03:04:05 # c\n`;
    expect(install(featureFlag, text)).toBe(`${text}hooks = true\n`);
  });

  test("quotes keys and values", () => {
    const change = tomlKey({ file: "f", label: "c", key: ["a", "b.c", "d"], value: 'x"\n\\' });
    expect(install(change, "")).toBe('[a."b.c"]\nd = "x\\"\\n\\\\"\n');
  });

  test("puts a top-level key above the first table", () => {
    const change = tomlKey({ file: "f", label: "c", key: ["a"], value: ["x"] });
    expect(install(change, "[b]\n")).toBe('a = [ "x" ]\n[b]\n');
  });

  test.each([
    ["a = 1\r\nb =\u00A01\r\n", "(line 2): invalid value; the line has a no-break"],
    ["a = 1\rb = 1\r", "the line ends in CR alone"],
    ["```toml\na = 1\n```\n", "the line is a Markdown code fence"],
    ["[features]\n[features]\n", "/f is not valid TOML (line 2)"],
    ["a = 1\nfeatures = true\n", '/f (line 2): "features" is a boolean, but must be a table'],
    ["\n[[features]]\n", '(line 2): "features" is a list, but must be a table'],
    ['[features]\nhooks = "no"\n', '(line 2): "features.hooks" is a string, but must be a boolean'],
  ])("refuses %j", (text, message) => {
    expect(() => install(featureFlag, text)).toThrow(message);
  });
});

describe("tomlHooks", () => {
  const change = hookTables();
  const table = (command) => `[[hooks]]\nevent = "Start"\ncommand = "${command}"\n`;
  const block = `# >>> nagi demo integration\n${table(COMMAND)}# <<< nagi demo integration\n`;

  test.each([
    ["an empty file", "", block],
    ["after the user's hooks", table("say"), `${table("say")}\n${block}`],
    [
      "inside an inline list",
      'hooks = [{ command = "say" }]\n',
      `hooks = [{ command = "say" }, { event = "Start", command = "${COMMAND}" }]\n`,
    ],
    [
      "beside a marker in a string",
      "a = '''\n# >>> nagi demo integration\n'''\n",
      `a = '''\n# >>> nagi demo integration\n'''\n\n${block}`,
    ],
  ])("installs and uninstalls: %s", (_, before, after) => {
    expect(install(change, before)).toBe(after);
    expect(uninstall(change, after)).toBe(before);
  });

  test("removes an empty list, but not its comments", () => {
    expect(install(change, "a = 1\nhooks = []\n")).toBe(`a = 1\n\n${block}`);
    expect(install(change, "hooks = [] # none\n")).toBe(`# none\n\n${block}`);
    expect(install(change, "hooks = [\n  # none\n]\n")).toBe(`# none\n\n${block}`);
  });

  test("leaves correct entries alone when the markers are lost", () => {
    const text = `${table(COMMAND)}\n[later]\n`;
    expect(install(change, text)).toBe(text);
    expect(uninstall(change, text)).toBe("\n[later]\n");
  });

  test("replaces old entries, and deletes nothing for want of an end marker", () => {
    const mine = `\n# mine\n${table("say")}`;
    const text = `a = 1\n\n# >>> nagi demo integration\n${table(OLD_COMMAND)}${mine}`;
    expect(install(change, text)).toBe(`a = 1\n${mine}\n${block}`);
  });

  test("keeps what the user put between the markers", () => {
    const text = block.replace('"Start"', '"Start" # why').replace("# <<<", `${table("say")}# <<<`);
    expect(uninstall(change, text)).toBe(`# why\n${table("say")}`);
  });

  test("refuses to drop a setting that was appended below the block", () => {
    expect(() => uninstall(change, `${block}model = "m"\n`)).toThrow(
      "/f (line 6): a setting that is not Nagi's",
    );
  });

  test("refuses a hooks table, and creates no file on uninstall", () => {
    expect(() => install(change, "\n[hooks]\n")).toThrow('/f (line 2): "hooks" is a set of keys');
    expect(uninstall(change, undefined)).toBeUndefined();
  });
});
