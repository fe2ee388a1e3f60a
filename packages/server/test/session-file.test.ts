import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { loadSession } from "../src/conversations/session-file.js";
import { Log } from "../src/support/log.js";
import { scratchDirectory } from "./engine-harness.js";

const SAVED = `{
  "version": 1,
  "next_workspace": 2,
  "workspaces": [{
    "id": "w1",
    "label": "api",
    "next_pane": 3,
    "panes": [
      { "id": "w1:p1", "cwd": "/a", "session": { "agent": "fox", "id": "s1" } },
      { "id": "w1:p2", "cwd": "/b", "session": { "agent": "fox", "id": "s2" } }
    ]
  }]
}`;

async function load(content) {
  const directory = scratchDirectory();
  const log = new Log(join(directory, "log"));
  writeFileSync(join(directory, "session.json"), content);
  const { saved } = await loadSession(join(directory, "session.json"), log);
  const sessions = saved.workspaces.flatMap(({ panes }) => panes.map((pane) => pane.session?.id));
  const [warning] = log.warnings;
  return { sessions, warning, kept: warning && readFileSync(/\S+corrupt-\d+/.exec(warning)[0]) };
}

it.each([
  ["a trailing comma", SAVED.replace('"s2" } }', '"s2" } },')],
  ["a comment and a BOM", `\ufeff// mine\r\n${SAVED}`],
  ["a null label", SAVED.replace('"api"', "null")],
  ["a null path", SAVED.replace('"s1"', '"s1", "path": null')],
])("reads a file with %s", async (_, text) => {
  expect(await load(text)).toEqual({ sessions: ["s1", "s2"] });
});

it.each([
  [SAVED.replace('"api",', '"api"'), "not valid JSON (line 7): comma expected"],
  [SAVED.replace('"api"', "5"), "line 6, workspaces.0.label: "],
  [SAVED.replace('"cwd": "/b",', ""), "line 10, workspaces.0.panes.1.cwd: missing"],
  [Buffer.from(SAVED.replace("api", "café"), "latin1"), "not valid UTF-8 (line 6)"],
  ["", "(empty)"],
])("names the line of a fault, and keeps the file (%#)", async (content, fault) => {
  expect(await load(content)).toEqual({
    sessions: [],
    warning: expect.stringContaining(fault),
    kept: Buffer.from(content),
  });
});

it("restores a pane without its faulty session, and says so", async () => {
  const text = SAVED.replace('"s1"', "1");
  expect(await load(text)).toEqual({
    sessions: [undefined, "s2"],
    warning: expect.stringContaining("line 9, workspaces.0.panes.0.session.id: "),
    kept: Buffer.from(text),
  });
});
