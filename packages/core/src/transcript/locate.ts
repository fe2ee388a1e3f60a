import { existsSync } from "node:fs";
import type { SessionReference } from "../adapter.js";
import type { TranscriptFacts } from "./facts.js";
import type { FindFile } from "./find-file.js";

/** A conversation's transcript: the file that the agent named, else the one that fits the pattern. */
export async function locateTranscript(
  facts: TranscriptFacts,
  find: FindFile,
  { id, path }: SessionReference,
): Promise<string | undefined> {
  return facts.path && id && !(path && existsSync(path)) ? find(facts.path, id) : path;
}
