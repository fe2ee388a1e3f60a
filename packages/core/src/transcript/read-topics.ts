import { constants, open } from "node:fs/promises";
import type { SessionReference, TopicsRequest } from "../adapter.js";
import { type TitleFacts, type TranscriptFacts, transcriptRow } from "./facts.js";
import { fileFinder } from "./find-file.js";

const MAX_TOPIC_LENGTH = 200;
/** How much is read for a title: of a conversation's own file, and of one that all share. */
const TITLE_BYTES = { own: 64 * 1024, shared: 8 * 1024 * 1024 };
/** The first prompt is looked for in the first of these lengths, and then in the second. */
const PROMPT_BYTES = [64 * 1024, 2 * 1024 * 1024];

/** Each conversation's title, else its first prompt, on one line. It is empty where there is none. */
export async function readTopics(
  facts: TranscriptFacts,
  configDir: string,
  { conversations }: TopicsRequest,
): Promise<string[]> {
  const find = fileFinder(configDir);
  const shared = new Map<TitleFacts, Map<unknown, string>>();

  async function titleOf(
    title: TitleFacts,
    id: string | undefined,
    transcript: string | undefined,
  ): Promise<string | undefined> {
    const file = title.path ? id && (await find(title.path, id)) : transcript;
    if (!file) return undefined;
    const titles = shared.get(title) ?? (await titlesIn(file, title));
    if (title.idField) shared.set(title, titles);
    return titles.get(title.idField && id);
  }

  async function topicOf({ id, path }: SessionReference): Promise<string | undefined> {
    const transcript = facts.path && id ? await find(facts.path, id) : path;
    for (const title of facts.titles ?? []) {
      const found = await titleOf(title, id, transcript).catch(() => undefined);
      if (found) return found;
    }
    return transcript && firstPrompt(transcript, facts);
  }

  const topics: string[] = [];
  for (const conversation of conversations) {
    const topic = (await topicOf(conversation).catch(() => undefined)) ?? "";
    const words = topic.trimStart().slice(0, MAX_TOPIC_LENGTH).split(/\s+/);
    topics.push(words.join(" ").trimEnd());
  }
  return topics;
}

/** The last title of each conversation in a file. Without an `idField`, its key is `undefined`. */
async function titlesIn(
  file: string,
  { field, idField }: TitleFacts,
): Promise<Map<unknown, string>> {
  const text = await readEnd(file, "last", TITLE_BYTES[idField ? "shared" : "own"]);
  let rows: unknown[];
  if (file.endsWith(".yaml")) rows = [(await import("yaml")).parse(text, { logLevel: "error" })];
  else if (file.endsWith(".json")) rows = [JSON.parse(text)];
  else {
    const key = JSON.stringify(field.split(".").at(-1));
    rows = text.split("\n").flatMap((line) => (line.includes(key) ? [parseLine(line)] : []));
  }
  const titles = new Map<unknown, string>();
  for (const row of rows.map(transcriptRow)) {
    const title = row.text(field);
    if (title) titles.set(idField && row.get(idField), title);
  }
  return titles;
}

async function firstPrompt(file: string, facts: TranscriptFacts): Promise<string | undefined> {
  for (const bytes of PROMPT_BYTES) {
    for (const line of (await readEnd(file, "first", bytes)).split("\n")) {
      const prompt = facts.read(transcriptRow(parseLine(line)))?.prompt;
      if (prompt) return prompt;
    }
  }
  return undefined;
}

/** A line that the reading cut, or that is still being written, is no row. */
function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

async function readEnd(file: string, end: "first" | "last", bytes: number): Promise<string> {
  // Opening a pipe would otherwise wait for a writer.
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = await handle.stat();
    const length = Math.min(size, bytes);
    const start = end === "first" ? 0 : size - length;
    const { buffer } = await handle.read(Buffer.alloc(length), 0, length, start);
    return new TextDecoder().decode(buffer);
  } finally {
    await handle.close();
  }
}
