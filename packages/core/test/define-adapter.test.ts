import { commandHooks, defineAdapter, hookScript, jsonKey, ownedFile, tomlHooks } from "@nagi/core";
import { expect, test } from "vitest";

const start = { on: ["Start"], does: ["identify"] };
const scriptWith = (table) =>
  hookScript({ path: "hook.sh", events: { sessionId: ["id"], rules: [start], ...table } });
const script = scriptWith({ rules: [{ ...start, on: ["Start", "Prompt"] }] });
const hooks = (options) => commandHooks({ file: "settings.json", script, ...options });
const toml = (entries) => tomlHooks({ file: "config.toml", label: "config", script, entries });
const plugin = ownedFile({ path: "plugin.js", label: "plugin", comment: "//", source: "" });
const table = (fields) => ({ changes: [scriptWith(fields)] });
const rules = (...list) => table({ rules: list });

const common = {
  id: "mine",
  displayName: "Mine",
  packageVersion: "1.0.0",
  process: { executables: ["mine"] },
};
const define = (facts) =>
  defineAdapter({
    ...common,
    authority: "session",
    configDir: { default: "~/.mine" },
    changes: [script, hooks()],
    screen: [{ id: "busy", state: "working", contains: "thinking" }],
    resumeCommand: (conversation) => ["mine", conversation],
    ...facts,
  });

test.each([
  ["adapter mine has no changes", { changes: [] }],
  ["adapter mine has no changes", { changes: undefined }],
  ["needs an `id`", { id: "My Agent" }],
  ["no `displayName`", { displayName: "" }],
  ["needs a `packageVersion`", { packageVersion: "v1" }],
  ["needs an `authority`", { authority: "screen" }],
  ["names no command", { process: { executables: [] } }],
  ["no `configDir`", { configDir: undefined }],
  ['starts with "~/"', { configDir: { default: ".mine" } }],
  ["no `resumeCommand`", { resumeCommand: undefined }],
  ["refuse every resume", { restore: { minimumVersion: 2 } }],
  ["cannot find its transcript", { transcript: {} }],
  ["needs {id}", { transcript: { path: "chats/*.jsonl" } }],
  ["`screenOnly` and `changes`", { screenOnly: true }],
  ["first in `changes`", { changes: [hooks(), script] }],
  ["first in `changes`", { changes: [plugin, script, hooks()] }],
  ["installs plugin.js twice", { changes: [plugin, plugin] }],
  ["does not list it", { changes: [plugin, hooks()] }],
  [
    "would remove the entries",
    {
      changes: [
        script,
        hooks({ events: ["Start"] }),
        hooks({ file: "./settings.json", events: ["Prompt"] }),
      ],
    },
  ],
  ["would remove the entries", { changes: [script, toml(() => []), toml(() => [])] }],
  [
    "a rule for Start and Prompt, which no change",
    { changes: [script, jsonKey({ file: "a.json" }), hooks({ events: ["Other"] })] },
  ],
  ["which no change registers", { changes: [script, toml(() => [{ event: "Other" }])] }],
  [
    "never resume a new",
    rules(
      { ...start, when: [{ field: "source", is: ["resume"] }] },
      { on: ["Start"], does: ["begin"] },
    ),
  ],
  ["never name a conversation", rules({ on: ["Start"], does: ["begin"] })],
  ["in `sessionId`", table({ sessionId: [] })],
  ["drop every event", table({ foreign: [[]] })],
  ["keep one", table({ eventField: "name", eventFromRegistration: true })],
  ["rule 2: `on` names no event", rules(start, { on: [], does: ["work"] })],
  ["rule 2: an earlier rule takes every Start", rules(start, { on: ["Start"], does: ["begin"] })],
  ['"identfy" is none of', rules({ on: ["Start"], does: ["identfy"] })],
  ["either new", rules({ on: ["Start"], does: ["begin", "identify"] })],
  ["can never hold", rules({ ...start, when: [{ field: "source", is: [] }] })],
  ["can never hold", table({ foreign: [[{ field: "parent" }]] })],
  ["report no state", { authority: "lifecycle" }],
  [
    "never resume a new",
    { authority: "lifecycle", ...rules({ on: ["Start"], does: ["begin", "abort"] }) },
  ],
  ["working for ever", { authority: "lifecycle", ...rules({ on: ["Go"], does: ["work"] }) }],
])("a definition is refused: %s", (reason, facts) => {
  expect(() => define(facts)).toThrow(reason);
});

test.each([
  ["an event that is never registered", { changes: [script, hooks({ events: ["Start"] })] }],
  ["a rule that repeats another", rules(start, start)],
  ["states that name their conversation", rules({ on: ["Go"], does: ["work"] })],
])("a definition that works is accepted, although it has %s", (_, facts) => {
  expect(define(facts).id).toBe("mine");
});

test("screen rules alone need rules, and a matcher needs its event", () => {
  expect(() => defineAdapter({ ...common, screenOnly: true, screen: [] })).toThrow("no rules");
  expect(() => hooks({ matcher: { Strat: "*" } })).toThrow("matcher for Strat");
});

test.each([
  [
    "two files",
    [script, hooks({ events: ["Start"] }), hooks({ file: "b.json", events: ["Prompt"] })],
  ],
  ["two places in a file", [script, hooks(), hooks({ at: ["old"], events: [] })]],
  ["a script that the agent finds by itself", [script]],
  [
    "a change of the author's own",
    [script, hooks({ events: [] }), { install() {}, uninstall() {} }],
  ],
])("hooks may be registered by %s", (_, changes) => {
  expect(define({ changes }).events).toBe(script.events);
});

test("a library's caller may give an id or a screen as a string", () => {
  const adapter = define();
  expect(adapter.resumeCommand("abc")).toEqual(["mine", "abc"]);
  expect(() => adapter.resumeCommand("--help")).toThrow("can be resumed");
  expect(adapter.classifyScreen("thinking").state).toBe("working");
  expect(() => adapter.classifyScreen({ screen: "thinking" })).toThrow("takes a screen's text");
});
