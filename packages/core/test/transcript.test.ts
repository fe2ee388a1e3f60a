import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchHome } from "@nagi/adapter-testkit";
import fc from "fast-check";
import { expect, it } from "vitest";
import { lastLines } from "../src/transcript/last-lines.js";
import { readTopics } from "../src/transcript/read-topics.js";
import { readTurns } from "../src/transcript/read-turns.js";

const titles = [{ field: "given" }, { field: "made" }];
const facts = { path: "*/{id}.jsonl", titles, read: ({ get }) => get("row") };
const lines = (...rows) => rows.map((row) => `${JSON.stringify({ row })}\n`).join("");
const ANSWERED = { prompt: "a", answer: "A", outcome: "answered" };
const first = lines({ prompt: "a" }, { answer: "A", outcome: "answered" });

function recorded(text) {
  const { home } = scratchHome();
  const fileIn = (folder) => {
    mkdirSync(join(home, folder), { recursive: true });
    return join(home, folder, "id.jsonl");
  };
  const file = fileIn("one");
  if (text !== undefined) writeFileSync(file, text);
  return {
    file,
    fileIn,
    read: async (count, id = "id") =>
      (await readTurns(facts, home, { conversation: { id }, count })).map(
        ({ id: _id, ...turn }) => turn,
      ),
    topic: async () => (await readTopics(facts, home, { conversations: [{ id: "id" }] }))[0],
  };
}

it("gives a file's whole lines, last first, wherever its chunks end", async () => {
  const { file } = recorded();
  const line = fc
    .tuple(fc.constantFrom("x", "é", "🙂"), fc.constantFrom(0, 1, 16_383, 32_768, 65_535, 65_536))
    .map(([text, count]) => text.repeat(count));
  const property = fc.asyncProperty(
    fc.array(line, { maxLength: 5 }),
    line,
    async (whole, unfinished) => {
      writeFileSync(file, whole.map((each) => `${each}\n`).join("") + unfinished);
      const found = [];
      for await (const each of lastLines(file)) found.unshift(each);
      expect(found).toEqual(whole);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

it("goes back to the last answer unless it is given a count", async () => {
  const { read } = recorded(first + first + lines({ prompt: "b" }, {}));
  expect(await read()).toEqual([ANSWERED, { prompt: "b" }]);
  expect(await read(1)).toEqual([{ prompt: "b" }]);
});

it.each([
  ["several rows", [{ answer: "1" }, {}, { answer: "2" }, { answer: "3" }], { answer: "2\n\n3" }],
  ["a retry under way", [{ outcome: "failed", error: "503" }, {}], {}],
  [
    "a retry",
    [
      { answer: "ha", outcome: "failed" },
      { answer: "half", outcome: "answered" },
    ],
    { answer: "half", outcome: "answered" },
  ],
])("takes a turn's last words from %s", async (_, rows, expected) => {
  expect(await recorded(lines({ prompt: "p" }, ...rows)).read(1)).toEqual([
    { prompt: "p", ...expected },
  ]);
});

it.each([
  ["a byte order mark", `\ufeff${first}`],
  ["CRLF and blank lines", first.replaceAll("\n", "\r\n\r\n")],
])("reads a file with %s", async (_, text) => {
  expect(await recorded(text).read()).toEqual([ANSWERED]);
});

it.each([
  ["damaged", '{"row":{"pro\n'],
  ["over 8 MiB", lines({ answer: "x".repeat(8.1 * 1024 * 1024) })],
])("takes no older answer for one in a row that is %s", async (_, row) => {
  expect(await recorded(first + row).read()).toEqual([]);
  expect(await recorded(first + row + lines({ answer: "B" })).read(5)).toEqual([{ answer: "B" }]);
});

it("reads only the end of a huge file", async () => {
  const { file, read } = recorded("");
  truncateSync(file, 2 ** 33);
  appendFileSync(file, `\n${first}`);
  expect(await read(5)).toEqual([ANSWERED]);
});

it("reads no further back than 64 MiB", async () => {
  const { file, read } = recorded(first);
  const mebibyte = `{"padding":"${"x".repeat(2 ** 20 - 15)}"}\n`;
  appendFileSync(file, mebibyte.repeat(63));
  expect(await read()).toEqual([ANSWERED]);
  appendFileSync(file, mebibyte.repeat(2));
  expect(await read()).toEqual([]);
});

it("finds the newest copy, and nothing by an id that is a pattern or a path", async () => {
  const { fileIn, read } = recorded(first);
  writeFileSync(fileIn("two"), lines({ prompt: "old" }));
  utimesSync(fileIn("two"), 1, 1);
  expect(await read()).toEqual([ANSWERED]);
  for (const id of ["*", ".*", "../one/id", "("]) expect(await read(1, id)).toEqual([]);
});

it.each([
  ["missing", () => undefined],
  ["a folder", mkdirSync],
  ["a pipe", (file) => execFileSync("mkfifo", [file])],
])("has no turns if the file is %s", async (_, make) => {
  const { file, read } = recorded();
  make(file);
  expect(await read()).toEqual([]);
});

it.each([
  ["the first prompt, on one line", lines({ prompt: " a\n\n b " }, { prompt: "c" }), "a b"],
  ["a first prompt that is long", lines({ prompt: "a".repeat(100_000) }), "a".repeat(200)],
  ["the last title", `${first}{"made":"x"}\n{"made":"y"}\n{"made":"half`, "y"],
  ["the best kind of title", `${first}{"given":"x"}\n{"made":"y"}\n`, "x"],
  ["no title that is only quoted", `${first}{"row":{"given":"x"}}\n`, "a"],
  ["nothing from another format", "\0\0 not JSON\n", ""],
])("takes as the topic %s", async (_, text, topic) => {
  expect(await recorded(text).topic()).toBe(topic);
});

it("passes over rows without the prompt's mark, and rows that only quote it", async () => {
  const { file } = recorded(lines({ prompt: "a" }, { answer: "typed" }, { prompt: "b", typed: 1 }));
  const marked = { read: facts.read, promptMark: "typed" };
  expect(await readTopics(marked, "/", { conversations: [{ path: file }] })).toEqual(["b"]);
});

it("tells apart ids of which one ends with another", async () => {
  const { home } = scratchHome();
  const ids = ["1", "11", "a-1", "211"];
  for (const id of ids) writeFileSync(join(home, `${id}.jsonl`), lines({ prompt: id }));
  const conversations = [...ids, "0", "1111"].map((id) => ({ id }));
  const topics = await readTopics({ ...facts, path: "{id}.jsonl" }, home, { conversations });
  expect(topics).toEqual([...ids, "", ""]);
});

it.each([
  ['400: {"type":"bad","message":"Out of credit"}', "400: Out of credit"],
  ['{"error":{"message":"Out of credit"}}', "Out of credit"],
  ['400: {"code":7}', '400: {"code":7}'],
  ["Unexpected { in line 3", "Unexpected { in line 3"],
  ["Status 500", "Status 500"],
])("gives the error %s as %s", async (error, shown) => {
  const [turn] = await recorded(lines({ prompt: "a" }, { outcome: "failed", error })).read(1);
  expect(turn.error).toBe(shown);
});
