import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { resolvePaths } from "@nagi/protocol";
import { expect, it } from "vitest";
import { recordKey } from "../src/conversations/history-format.js";
import { searchHistory } from "../src/conversations/history-search.js";
import { HistoryStore } from "../src/conversations/history-store.js";
import { scratchDirectory } from "./engine-harness.js";

const recordOf = (id, at = 0) => ({
  version: 1,
  conversation: { agent: "drawn", id },
  cwd: "/",
  pane_id: "w1:p1",
  started_at_ms: at,
  active_at_ms: at,
});
const keyOf = (id) => recordKey({ agent: "drawn", id });

function open(HOME = scratchDirectory(), session = undefined) {
  const warnings = [];
  const store = new HistoryStore(resolvePaths({ env: { HOME }, session }), (_, text) =>
    warnings.push(text),
  );
  const fileOf = (id) => join(store.folder, `${keyOf(id)}.json`);
  function put(id, data) {
    mkdirSync(store.folder, { recursive: true });
    writeFileSync(fileOf(id), JSON.stringify(data));
  }
  const ids = () => store.list().map(({ conversation }) => conversation.id);
  return {
    store,
    warnings,
    fileOf,
    put,
    ids,
    save: (id, at) => store.update(keyOf(id), () => recordOf(id, at)),
  };
}

it("is one owner-only folder for all sessions, whatever an id holds", async () => {
  const home = scratchDirectory();
  const [first, second] = [open(home), open(home, "work")];
  await Promise.all([first.save("../../a", 1), second.save("b", 2)]);
  expect(first.ids()).toEqual(["b", "../../a"]);
  expect(first.store.folder).toBe(join(home, ".local/state/nagi/history"));
  expect(
    [first.store.folder, first.fileOf("b")].map((path) => statSync(path).mode & 0o777),
  ).toEqual([0o700, 0o600]);
});

it("keeps the newest 1,000, and those that are in a pane", () => {
  const { store, put, ids } = open();
  for (let at = 0; at < 1002; at++) put(`s${at}`, recordOf(`s${at}`, at));
  store.prune(new Set([keyOf("s0")]));
  expect(ids()).toHaveLength(1000);
  expect(ids().slice(-2)).toEqual(["s3", "s0"]);
});

it("leaves a newer version untouched", async () => {
  const { store, warnings, put, fileOf, save, ids } = open();
  put("a", { version: 2 });
  await save("a");
  store.forgetAll();
  expect(ids()).toEqual([]);
  expect(readFileSync(fileOf("a"), "utf8")).toBe('{"version":2}');
  expect(warnings[0]).toContain("newer Nagi");
});

it.each([null, [], { version: 1 }, recordOf("-x"), recordOf("other")])(
  "sets aside %j, and keeps the rest",
  (data) => {
    const { store, put, ids } = open();
    put("a", data);
    put("b", recordOf("b"));
    expect(ids()).toEqual(["b"]);
    expect(readdirSync(store.folder).join()).toContain(".corrupt-");
    store.forgetAll();
    expect(readdirSync(store.folder)).toEqual([`${keyOf("b")}.forgotten`]);
  },
);

it("stays forgotten when a write is under way", async () => {
  const { store, save, ids } = open();
  await save("a", 1);
  const writing = save("a", 2);
  store.forget(keyOf("a"));
  await writing;
  expect(ids()).toEqual([]);
});

it("shortens ids no further than tells them apart", async () => {
  const records = ["0199aaaa-1111", "0199aaaa-1222", "7b0c5c1e-5a0f"].map((id) => recordOf(id));
  const entries = await searchHistory(records, {}, { adapters: [], env: {} });
  expect(entries.map(({ short_id }) => short_id)).toEqual([
    "0199aaaa-11",
    "0199aaaa-12",
    "7b0c5c1e",
  ]);
});
