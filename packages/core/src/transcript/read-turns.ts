import { createHash } from "node:crypto";
import type { TurnsRequest } from "../adapter.js";
import type { Turn } from "../schemas/results.js";
import { type TranscriptFacts, transcriptRow } from "./facts.js";
import { fileFinder } from "./find-file.js";
import { lastLines } from "./last-lines.js";
import { locateTranscript } from "./locate.js";

/** The last turns of a conversation, oldest first. A transcript that cannot be read has none. */
export async function readTurns(
  facts: TranscriptFacts,
  configDir: string,
  { conversation, count }: TurnsRequest,
): Promise<Turn[]> {
  const file = await locateTranscript(facts, fileFinder(configDir), conversation);
  const turns: Turn[] = [];
  for await (const turn of file ? lastTurns(file, facts) : []) {
    turns.unshift(turn);
    if (count === undefined ? turn.answer !== undefined : turns.length >= count) break;
  }
  return turns;
}

async function* lastTurns(file: string, facts: TranscriptFacts): AsyncGenerator<Turn> {
  let rows: Turn[] = [];
  try {
    for await (const line of lastLines(file)) {
      const row =
        line.trim() === "" ? undefined : facts.read(transcriptRow(JSON.parse(line.trim())));
      if (row) rows.push(row);
      if (row?.prompt === undefined) continue;
      // Every agent's rows carry a time or an id, so no two prompts have the same line.
      yield { id: createHash("sha256").update(line).digest("hex").slice(0, 16), ...turnOf(rows) };
      rows = [];
    }
  } catch {
    // A row that cannot be read may have begun a turn, so the rows before it are not used either.
  }
  if (rows.some(({ answer, outcome }) => answer ?? outcome)) yield turnOf(rows);
}

/** @param rows Last first. Only the last has the outcome, since an agent may retry after a failure. */
function turnOf(rows: readonly Turn[]): Turn {
  const last = rows.findIndex(({ answer }) => answer !== undefined);
  // An answer may take several rows, with no step between them.
  const parts = last === -1 ? [] : rows.slice(last);
  const end = parts.findIndex(({ answer, outcome }, at) => !answer || (at > 0 && outcome));
  const texts = parts.slice(0, end === -1 ? undefined : end).map(({ answer }) => answer);
  const { outcome, error } = rows[0] ?? {};
  return {
    prompt: rows.at(-1)?.prompt,
    answer: texts.reverse().join("\n\n") || undefined,
    outcome,
    error: error && withoutJson(error),
  };
}

/** Several agents record a provider's error with its whole JSON body, of which people need the message. */
function withoutJson(error: string): string {
  const start = error.indexOf("{");
  try {
    const body = transcriptRow(JSON.parse(error.slice(start)));
    const message = body.text("error.message") ?? body.text("message");
    return message ? error.slice(0, start) + message : error;
  } catch {
    return error;
  }
}
