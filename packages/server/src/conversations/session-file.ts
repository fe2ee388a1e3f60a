import { copyFile, readFile, rename } from "node:fs/promises";
import { basename } from "node:path";
import { isIntegrationError, valueAt } from "@nagi/core";
import { type Document, decodeText, jsonDocument } from "@nagi/core/host";
import * as v from "valibot";
import type { Log } from "../support/log.js";
import { replaceFile } from "../support/replace-file.js";
import { codeOf, messageOf, ServerError } from "../support/server-error.js";
import type { SavedSession } from "./session-format.js";
import { EMPTY_SESSION, FORMAT_VERSION, savedSessionSchema } from "./session-format.js";

type Contents =
  | { kind: "good"; saved: SavedSession; dropped: string[] }
  | { kind: "missing" }
  | { kind: "newer"; version: number }
  | { kind: "damaged"; cause: string };

export interface LoadedSession {
  saved: SavedSession;
  /** Where to save from now on. */
  file: string;
}

const MAX_NAMED_FAULTS = 5;

const previousOf = (file: string): string => `${file}.previous`;

/** Reads the saved session. Whatever it cannot use is kept on disk, and named in a warning. */
export async function loadSession(file: string, log: Log): Promise<LoadedSession> {
  const contents = await read(file);
  const aside = `${file}.corrupt-${Date.now()}`;
  if (contents.kind === "good") {
    if (contents.dropped.length > 0) {
      await copyFile(file, aside);
      log.warn(
        "session:damaged",
        `${file} has a faulty session, whose pane is restored without it (${contents.dropped.join("; ")}). The file as it was is kept as ${aside}.`,
      );
    }
    return { saved: contents.saved, file };
  }
  if (contents.kind === "missing") return { saved: EMPTY_SESSION, file };

  if (contents.kind === "newer") {
    const own = file.replace(/(\.json)?$/, `.v${FORMAT_VERSION}.json`);
    log.warn(
      "session:newer",
      `${file} was saved by a newer Nagi (format ${contents.version}; this one reads ${FORMAT_VERSION}) and is left untouched. Upgrade to restore it. Until then, panes are saved in ${own}.`,
    );
    return loadSession(own, log);
  }

  const previous = await read(previousOf(file));
  // The file stays until it is replaced: a start that found none would begin with no panes.
  await (previous.kind === "good" ? copyFile : rename)(file, aside);
  const outcome =
    previous.kind === "good"
      ? "The save before it was restored."
      : "There is no usable earlier save, so no panes were restored.";
  log.warn(
    "session:damaged",
    `${file} is corrupt (${contents.cause}) and was moved to ${aside}. ${outcome} To use it after all, stop the server, mend it and move it back.`,
  );
  if (previous.kind !== "good") return { saved: EMPTY_SESSION, file };
  await copyFile(previousOf(file), file);
  return { saved: previous.saved, file };
}

async function read(file: string): Promise<Contents> {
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
  try {
    return check(jsonDocument(basename(file), decodeText(basename(file), bytes)));
  } catch (error) {
    if (!isIntegrationError(error)) throw error;
    return { kind: "damaged", cause: error.message.replace(`${basename(file)} is `, "") };
  }
}

function check({ data, lineOf }: Document): Contents {
  if (data === undefined) return { kind: "damaged", cause: "empty" };
  if (v.is(v.object({ version: v.number() }), data) && data.version > FORMAT_VERSION) {
    return { kind: "newer", version: data.version };
  }
  const dropped: string[] = [];
  for (const issue of v.safeParse(savedSessionSchema, data).issues ?? []) {
    const path = (issue.path ?? []).map(({ key }) => (typeof key === "number" ? key : String(key)));
    const fault = issue.received === "undefined" ? "missing" : issue.message;
    const describe = (): string =>
      `line ${lineOf(path)}, ${path.join(".") || "top level"}: ${fault}`;
    // One reference that cannot be used is no reason to lose the other panes.
    const depth = path.indexOf("session");
    if (depth === -1) return { kind: "damaged", cause: describe() };
    if (dropped.length < MAX_NAMED_FAULTS) dropped.push(describe());
    Reflect.deleteProperty(Object(valueAt(data, path.slice(0, depth))), "session");
  }
  const { success, output, issues } = v.safeParse(savedSessionSchema, data);
  return success
    ? { kind: "good", saved: output, dropped }
    : { kind: "damaged", cause: issues[0].message };
}

export function writeSession(file: string, text: string): Promise<void> {
  return replaceFile(file, text, { previous: previousOf(file) });
}
