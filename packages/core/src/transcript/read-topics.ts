import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { SessionReference, TopicsRequest } from "../adapter.js";
import { type TitleFacts, type TranscriptFacts, transcriptRow } from "./facts.js";
import { fileFinder } from "./find-file.js";
import { locateTranscript } from "./locate.js";

const MAX_TOPIC_LENGTH = 200;
/** How much is read for a title: of a conversation's own file, and of one that all share. */
const TITLE_BYTES = { own: 64 * 1024, shared: 8 * 1024 * 1024 };
/** The first prompt is looked for in each of these lengths in turn. */
const PROMPT_BYTES = [64 * 1024, 256 * 1024, 2 * 1024 * 1024];
/** After this many conversations, the rest of the program gets its turn. */
const BATCH = 16;
const NEWLINE = 10;

/** Each conversation's title, else its first prompt, on one line. It is empty where there is none. */
export async function readTopics(
  facts: TranscriptFacts,
  configDir: string,
  { conversations }: TopicsRequest,
): Promise<string[]> {
  const find = fileFinder(configDir);
  // Most reads fit these, and a new buffer for each would cost more than the reading.
  const [head, tail] = [Buffer.allocUnsafe(TITLE_BYTES.own), Buffer.allocUnsafe(TITLE_BYTES.own)];
  const shared = new Map<TitleFacts, Promise<Map<unknown, string>>>();

  async function titleBeside(
    title: TitleFacts,
    path: string,
    id: string,
  ): Promise<string | undefined> {
    const read = async (): Promise<Map<unknown, string>> => {
      const file = await find(path, id);
      if (!file) return new Map();
      const end = readEnd(file, "last", title.idField ? TITLE_BYTES.shared : TITLE_BYTES.own, head);
      return titlesIn(await rowsOf(file, end, title), title);
    };
    const titles = shared.get(title) ?? read();
    if (title.idField) shared.set(title, titles);
    return (await titles).get(title.idField && id);
  }

  async function topicOf({ id, path }: SessionReference): Promise<string | undefined> {
    const transcript = await locateTranscript(facts, find, { id, path });
    let end: Buffer | undefined;
    for (const title of facts.titles ?? []) {
      let found: string | undefined;
      if (title.path)
        found = id && (await titleBeside(title, title.path, id).catch(() => undefined));
      else if (transcript && title.firstRow) {
        const start = readEnd(transcript, "first", TITLE_BYTES.own, head);
        found = transcriptRow(parseRow(start.subarray(0, lineEnd(start, 0)))).text(title.field);
      } else if (transcript) {
        end ??= readEnd(transcript, "last", TITLE_BYTES.own, tail);
        found = titlesIn(titleRows(end, title), title).get(title.idField && id);
      }
      if (found) return found;
    }
    return transcript && firstPrompt(transcript, facts, head);
  }

  const topics: string[] = [];
  for (const conversation of conversations) {
    const topic = (await topicOf(conversation).catch(() => undefined)) ?? "";
    const words = topic.trimStart().slice(0, MAX_TOPIC_LENGTH).split(/\s+/);
    topics.push(words.join(" ").trimEnd());
    if (topics.length % BATCH === 0) await setImmediate();
  }
  return topics;
}

async function rowsOf(file: string, bytes: Buffer, title: TitleFacts): Promise<Iterable<unknown>> {
  if (file.endsWith(".yaml"))
    return [(await import("yaml")).parse(`${bytes}`, { logLevel: "error" })];
  return file.endsWith(".json") ? [parseRow(bytes)] : titleRows(bytes, title);
}

/** The rows that may hold a title, last first. */
function* titleRows(bytes: Buffer, { field }: TitleFacts): Generator<unknown> {
  // A search stops at every byte that equals its first. Capitals are rare, and quotation marks are not.
  const [ending] = field.match(/[A-Z]?[^A-Z.]*$/) ?? [field];
  for (const line of [...linesWith(bytes, `${ending}"`)].reverse()) yield parseRow(line);
}

function* linesWith(bytes: Buffer, mark: string): Generator<Buffer> {
  for (let at = bytes.indexOf(mark); at !== -1; ) {
    const end = lineEnd(bytes, at);
    yield bytes.subarray(bytes.lastIndexOf(NEWLINE, at) + 1, end);
    at = bytes.indexOf(mark, end);
  }
}

/** Each conversation's title, from the first row that has one. Without an `idField`, its key is `undefined`. */
function titlesIn(rows: Iterable<unknown>, { field, idField }: TitleFacts): Map<unknown, string> {
  const titles = new Map<unknown, string>();
  for (const data of rows) {
    const row = transcriptRow(data);
    const [id, title] = [idField && row.get(idField), row.text(field)];
    if (title && !titles.has(id)) titles.set(id, title);
    if (title && !idField) break;
  }
  return titles;
}

function firstPrompt(file: string, facts: TranscriptFacts, room: Buffer): string | undefined {
  for (const length of PROMPT_BYTES) {
    const bytes = readEnd(file, "first", length, room);
    for (const line of linesWith(bytes, facts.promptMark?.trim() || "{")) {
      const prompt = facts.read(transcriptRow(parseRow(line)))?.prompt;
      if (prompt) return prompt;
    }
    if (bytes.length < length) break;
  }
  return undefined;
}

function lineEnd(bytes: Buffer, from: number): number {
  const at = bytes.indexOf(NEWLINE, from);
  return at === -1 ? bytes.length : at;
}

/** A line that the reading cut, or that is still being written, is no row. */
function parseRow(line: Buffer): unknown {
  try {
    // Trimming takes off a byte order mark.
    return JSON.parse(line.toString().trim());
  } catch {
    return undefined;
  }
}

/** It blocks, since handing such short reads to another thread costs several times what they do. */
function readEnd(file: string, end: "first" | "last", bytes: number, room: Buffer): Buffer {
  // Opening a pipe would otherwise wait for a writer.
  const fd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(fd);
    const length = Math.min(size, bytes);
    const buffer = length <= room.length ? room.subarray(0, length) : Buffer.allocUnsafe(length);
    const start = end === "first" ? 0 : size - buffer.length;
    return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, start));
  } finally {
    closeSync(fd);
  }
}
