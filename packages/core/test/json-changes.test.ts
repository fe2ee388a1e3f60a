import { jsonKey, readJson, valueAt } from "@nagi/core";
import { describe, expect, test } from "vitest";
import {
  COMMAND,
  flatHooks,
  groupHooks,
  install,
  OLD_COMMAND,
  planOf,
  uninstall,
  warningsOf,
} from "./config-changes.js";

const flat = flatHooks();
const root = flatHooks({ at: [] });
const ours = `{ "command": "${COMMAND}" }`;
const old = `{ "command": "${OLD_COMMAND}" }`;
const expanded = (indent, unit) => `{\n${indent}${unit}"command": "${COMMAND}"\n${indent}}`;

describe("install follows the file's style", () => {
  test.each([
    ["minified", '{"a":1}', `{"a":1,"Start":[{"command":"${COMMAND}"}]}`],
    ["one line", '{ "Start": [1] }', `{ "Start": [1, ${ours}] }`],
    ["tabs", '{\n\t"a": 1\n}', `{\n\t"a": 1,\n\t"Start": [\n\t\t${expanded("\t\t", "\t")}\n\t]\n}`],
    ["trailing comma", '{ "Start": [1,], }', `{ "Start": [1, ${ours},], }`],
    [
      "a comment after the last entry",
      '{ "Start": [\n  1 // mine\n] }',
      `{ "Start": [\n  1, // mine\n  ${expanded("  ", "  ")}\n] }`,
    ],
    [
      "a list with only a comment",
      '{ "Start": [ /* none */ ] }',
      `{ "Start": [ /* none */ ${ours} ] }`,
    ],
  ])("%s", (_, before, after) => {
    expect(install(root, before)).toBe(after);
    expect(uninstall(root, after)).toBe(before);
  });

  test("keeps a BOM and writes CRLF", () => {
    const installed = install(flat, '\uFEFF{\r\n  "a": 1\r\n}');
    expect(installed).toMatch(/^\uFEFF\{\r\n {2}"a": 1,\r\n {2}"hooks"/);
    expect(installed).not.toMatch(/[^\r]\n/);
  });

  test.each([undefined, "", "// mine\n"])("treats %j as an empty object", (text) => {
    const installed = install(root, text);
    expect(installed).toBe(`${text ?? ""}{\n  "Start": [\n    ${expanded("    ", "  ")}\n  ]\n}\n`);
    expect(uninstall(root, installed)).toBe(`${text ?? ""}{}\n`);
  });
});

describe("entries of an earlier install", () => {
  test("a correct one stays where it is", () => {
    const text = `{ "Start": [1, ${ours}, 2] }`;
    expect(install(root, text)).toBe(text);
  });

  test("an outdated one is replaced in place, and its twins go", () => {
    const text = `{ "Start": [${old}, 1, ${old}, ${old}], "Stop": [${old}] }`;
    expect(install(root, text)).toBe(`{ "Start": [${ours}, 1] }`);
  });

  test("one that shares a group leaves the user's hook there", () => {
    const text = `{ "hooks": { "Start": [{ "hooks": [${old}, 1] }] } }`;
    expect(install(groupHooks(), text)).toBe(
      `{ "hooks": { "Start": [{ "hooks": [1] }, { "hooks": [ ${ours} ] }] } }`,
    );
  });

  test("is found under `bash` too", () => {
    expect(uninstall(root, `{ "Start": [{ "bash": "${OLD_COMMAND}" }, 1] }`)).toBe(
      '{ "Start": [1] }',
    );
  });

  test("thousands of them go in one pass", () => {
    const text = `{ "Start": [${`${old}, `.repeat(5000)}1] }`;
    expect(uninstall(root, text)).toBe('{ "Start": [1] }');
  });
});

describe("uninstall", () => {
  test.each([
    ["above", `[\n  // why\n  ${ours}\n]`, "[\n  // why\n]"],
    ["beside", `[\n  1,\n  ${ours} // why\n]`, "[\n  1\n  // why\n]"],
    ["inside", `[\n  { // why\n    "command": "${COMMAND}" }\n]`, "[\n  // why\n  \n]"],
    ["before the bracket's line of", `[\n  1, // why\n  ${ours}]`, "[\n  1 // why\n  ]"],
  ])("keeps a comment %s our entry", (_, before, after) => {
    expect(uninstall(root, `{"Start": ${before}}`)).toBe(`{"Start": ${after}}`);
  });

  test("keeps what the user added after ours, and lists that were never ours", () => {
    const text = `{ "hooks": { "Start": [${ours}, 1], "Stop": [] } }`;
    expect(uninstall(flat, text)).toBe('{ "hooks": { "Start": [1], "Stop": [] } }');
  });

  test("creates no file, and neither does an install with no events", () => {
    expect(uninstall(flat, undefined)).toBeUndefined();
    expect(install(flatHooks({ events: [] }), undefined)).toBeUndefined();
  });

  test("passes over a wrong type, which can hold nothing of ours", () => {
    expect(uninstall(flat, '{ "hooks": 1 }')).toBe('{ "hooks": 1 }');
  });
});

describe("refusals name the file, the line and the fault", () => {
  test.each([
    ['{\n"a": 1\n"b": 2}', "/f is not valid JSON (line 3): comma expected"],
    ['{"a": 1, "b":', "/f is not valid JSON (line 1): value expected"],
    ["{\n“a”: 1}", "(line 2): unexpected text; keys and strings need straight double quotes"],
    ["[]", "/f (line 1): the top level is a list, but must be an object"],
    ['{\n"hooks": null}', '/f (line 2): "hooks" is null, but must be an object'],
    [
      '{"hooks": {\n\n"Start": {}}}',
      '(line 3): "hooks.Start" is a set of keys, but must be a list',
    ],
    ['{"hooks": {},\n"hooks": {}}', '/f (line 2): "hooks" is set a second time'],
    [`{"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}`, "/f is nested too deeply"],
  ])("case %#", (text, message) => {
    expect(() => install(flat, text)).toThrow(message);
  });

  test("a key set twice elsewhere is none of our business", () => {
    const text = '{"a":1,"a":2,"__proto__":{"b":1}}';
    expect(uninstall(flat, install(flat, text))).toBe(text);
  });
});

describe("syntax that the agent rejects", () => {
  const text = '\uFEFF{\n  // mine\n  "a": [1,\n],\n  "url": "http://x" }';

  test("gets a warning with its line", () => {
    const strict = flatHooks({ accepts: { bom: false, comments: false, trailingCommas: false } });
    expect(warningsOf(strict, text)).toEqual([
      expect.stringContaining("Demo ignores /f because it has a byte order mark (line 1)"),
      expect.stringContaining("a comment (line 2)"),
      expect.stringContaining("a trailing comma (line 3)"),
    ]);
    expect(warningsOf(strict, '{ "url": "http://x,]" }')).toEqual([]);
  });

  test("gets none where it is accepted, or not known to be rejected", () => {
    expect(warningsOf(flatHooks({ accepts: { comments: true } }), text)).toEqual([]);
  });
});

test("jsonKey adds a missing key, keeps an existing value, and stays on uninstall", () => {
  const version = jsonKey({ file: "f", label: "hooks", key: ["version"], value: 1 });
  expect(install(version, '{"a":0}')).toBe('{"a":0,"version":1}');
  expect(install(version, '{"version":2}')).toBe('{"version":2}');
  expect(uninstall(version, '{"version":1}')).toBe('{"version":1}');
});

test("readJson and valueAt give data, or undefined for what is not there", () => {
  const data = readJson(planOf('\uFEFF{ "a": [{ "b": false }], /* c */ }'), "f");
  expect(valueAt(data, ["a", 0, "b"])).toBe(false);
  expect(valueAt(data, ["a", "length"])).toBeUndefined();
  expect(valueAt({}, ["constructor"])).toBeUndefined();
  expect(readJson(planOf(undefined), "f")).toBeUndefined();
});
