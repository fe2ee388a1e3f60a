import { copyFile, mkdir, open, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import * as v from "valibot";
import type { Log } from "../log.js";
import { codeOf, messageOf, ServerError } from "../server-error.js";
import { EMPTY_SESSION, FORMAT_VERSION, type SavedSession, savedSessionSchema } from "./format.js";

type Reading =
  | { kind: "good"; saved: SavedSession }
  | { kind: "missing" }
  | { kind: "newer"; version: number }
  | { kind: "damaged"; cause: string };

export interface LoadedSession {
  saved: SavedSession;
  /** Where to save from now on. */
  file: string;
}

const previousOf = (file: string): string => `${file}.previous`;

/** Reads the saved session. Whatever it cannot use is kept on disk, and named in a warning. */
export async function loadSession(file: string, log: Log): Promise<LoadedSession> {
  const reading = await read(file);
  if (reading.kind === "good") return { saved: reading.saved, file };
  if (reading.kind === "missing") return { saved: EMPTY_SESSION, file };

  if (reading.kind === "newer") {
    const own = file.replace(/(\.json)?$/, `.v${FORMAT_VERSION}.json`);
    log.warn(
      "session:newer",
      `${file} was saved by a newer Nagi (format ${reading.version}; this one reads ${FORMAT_VERSION}) and is left untouched. Upgrade to restore it. Until then, panes are saved in ${own}.`,
    );
    return loadSession(own, log);
  }

  const aside = `${file}.corrupt-${Date.now()}`;
  const previous = await read(previousOf(file));
  // The file stays until it is replaced: a start that found none would begin with no panes.
  await (previous.kind === "good" ? copyFile : rename)(file, aside);
  const outcome =
    previous.kind === "good"
      ? "The save before it was restored."
      : "There is no usable earlier save, so no panes were restored.";
  log.warn(
    "session:damaged",
    `${file} is corrupt (${reading.cause}) and was moved to ${aside}. ${outcome}`,
  );
  if (previous.kind !== "good") return { saved: EMPTY_SESSION, file };
  await copyFile(previousOf(file), file);
  return { saved: previous.saved, file };
}

async function read(file: string): Promise<Reading> {
  let bytes: Buffer;
  try {
    bytes = await readFile(file);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return { kind: "missing" };
    throw new ServerError(
      "cannot_start",
      `Cannot read the saved session ${file}: ${messageOf(error)}.`,
      "Make it readable, or move it away to start with no panes.",
    );
  }
  let data: unknown;
  try {
    data = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return { kind: "damaged", cause: "not valid JSON" };
  }
  if (v.is(v.object({ version: v.number() }), data) && data.version > FORMAT_VERSION) {
    return { kind: "newer", version: data.version };
  }
  const checked = v.safeParse(savedSessionSchema, data, { abortEarly: true });
  if (checked.success) return { kind: "good", saved: checked.output };
  const [issue] = checked.issues;
  return { kind: "damaged", cause: `${v.getDotPath(issue) ?? "top level"}: ${issue.message}` };
}

/** Replaces the file in one step that survives a power cut, and keeps what it held before. */
export async function writeSession(file: string, text: string): Promise<void> {
  const temporary = `${file}.new`;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(temporary, text, { mode: 0o600, flush: true });
  await copyFile(file, previousOf(file)).catch((error: unknown) => {
    if (codeOf(error) !== "ENOENT") throw error;
  });
  await rename(temporary, file);
  const directory = await open(dirname(file));
  try {
    await directory.sync();
  } finally {
    await directory.close();
  }
}
