import {
  chmodSync,
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { isIntegrationError } from "../errors.js";
import type { FileOutcome } from "../schemas/results.js";
import { errorCode, onDisk, readText, realTarget } from "./disk.js";
import type { Draft } from "./draft.js";

const TEMPORARY = /^\.(.+)\.\d+\.nagi-tmp$/;

/** Steps that take back what has been done so far, oldest first. */
export type Undo = Array<() => void>;

export function rollBack(undo: Undo): void {
  for (const step of undo.splice(0).reverse()) {
    try {
      step();
    } catch {
      // The other steps are still worth taking, and the first failure is the one to report.
    }
  }
}

export function createFolders(folder: string, undo: Undo): void {
  if (existsSync(folder)) return;
  createFolders(dirname(folder), undo);
  // With `recursive`, it is no fault that another install was quicker.
  if (!mkdirSync(folder, { recursive: true })) return;
  undo.push(() => rmdirSync(folder));
  adoptFolderOwner(folder);
}

/** Under sudo, what we create in a user's folder must still be theirs to edit. */
function adoptFolderOwner(path: string): void {
  if (process.getuid?.() !== 0) return;
  const { uid, gid } = statSync(dirname(path));
  if (uid !== 0) lchownSync(path, uid, gid);
}

/**
 * Puts a draft on disk, wholly or not at all. Every new text is on disk before the first rename,
 * so a full disk changes nothing. The caller holds the lock.
 *
 * @returns A file that changed since the draft read it, in which case nothing was written.
 */
export function commit(draft: Draft): string | undefined {
  const undo: Undo = [];
  try {
    removeTemporaries(draft);
    const swaps = draft.changedFiles.map((file) => ({
      path: file.path,
      swap: onDisk("written", file.path, () => prepare(file, undo)),
    }));
    const stale = draft.staleFile();
    if (stale) return stale;
    for (const { path, swap } of swaps) onDisk("written", path, swap);
    undo.length = 0;
  } finally {
    rollBack(undo);
  }
  try {
    finish(draft);
  } catch (error) {
    // A failure promises that nothing was changed.
    if (!isIntegrationError(error) || draft.changedFiles.length === 0) throw error;
    draft.warn(`${error.message}. ${error.fix}`);
  }
  return undefined;
}

function finish(draft: Draft): void {
  removeTemporaries(draft);
  for (const { path } of filesLackingExecuteBit(draft)) {
    onDisk("made executable", path, () => chmodSync(path, statSync(path).mode | 0o100));
  }
  for (const [folder, leftovers] of draft.folders) {
    onDisk("removed", folder, () => removeFolder(folder, leftovers));
  }
}

/** Not a read-only one, which the user has declared as it is. */
export function filesLackingExecuteBit(draft: Draft): FileOutcome[] {
  return draft.files.filter(
    ({ path, after, executable }) =>
      executable && after !== undefined && (statSync(path).mode & 0o300) === 0o200,
  );
}

/** Does the slow part of one file's change, and returns the rename that makes it visible. */
function prepare({ path, before, after, executable }: FileOutcome, undo: Undo): () => void {
  if (after === undefined) {
    const aside = temporaryFor(path);
    return () => {
      renameSync(path, aside);
      undo.push(() => renameSync(aside, path));
    };
  }
  const target = realTarget(path);
  const temporary = temporaryFor(target);
  const original = statSync(target, { throwIfNoEntry: false });
  createFolders(dirname(target), undo);
  undo.push(() => rmSync(temporary, { force: true }));
  writeLike(original, temporary, after, executable);
  return () => {
    renameSync(temporary, target);
    undo.push(() => {
      if (readText(target) !== after) return;
      if (before === undefined) return rmSync(target);
      writeLike(original, temporary, before);
      renameSync(temporary, target);
    });
  };
}

// Not write-file-atomic: it renames after a short write, which cuts a file off on a full disk.
function writeLike(
  original: Stats | undefined,
  path: string,
  text: string,
  executable = false,
): void {
  const newMode = executable ? 0o755 : 0o644;
  const descriptor = openSync(path, "wx", original ? 0o600 : newMode);
  try {
    writeFileSync(descriptor, text);
    if (original) {
      copyOwner(original, descriptor);
      fchmodSync(descriptor, original.mode & 0o7777);
    } else {
      adoptFolderOwner(path);
    }
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function copyOwner({ uid, gid }: Stats, descriptor: number): void {
  try {
    fchownSync(descriptor, uid, gid);
  } catch (error) {
    // A user's own file may have a group that they are not in. Taking over another's is refused.
    if (uid !== process.getuid?.()) throw error;
  }
}

/** Hidden, and with an ending that no agent loads as a plugin. */
function temporaryFor(path: string): string {
  return join(dirname(path), `.${basename(path)}.${process.pid}.nagi-tmp`);
}

/**
 * Clears away removed files, and whatever a killed run left. Only the draft's own: links can lead
 * several agents' files into one folder, where another install may be at work under its own lock.
 */
function removeTemporaries(draft: Draft): void {
  const paths = draft.files.flatMap(({ path }) => [path, realTarget(path)]);
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    if (!existsSync(folder)) continue;
    onDisk("cleaned up", folder, () => {
      for (const name of readdirSync(folder)) {
        const file = TEMPORARY.exec(name)?.[1];
        if (file && paths.includes(join(folder, file))) rmSync(join(folder, name), { force: true });
      }
    });
  }
}

function removeFolder(folder: string, leftovers: readonly string[]): void {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const name of leftovers) rmSync(join(folder, name), { recursive: true, force: true });
  try {
    rmdirSync(folder);
  } catch (error) {
    if (errorCode(error) !== "ENOTEMPTY") throw error;
  }
}
