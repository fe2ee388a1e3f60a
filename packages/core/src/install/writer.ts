import { existsSync, statSync, utimesSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Environment } from "../environment.js";
import { IntegrationError } from "../errors.js";
import type { FileOutcome } from "../schemas/results.js";
import { commit, createFolders, filesLackingExecuteBit, rollBack, type Undo } from "./commit.js";
import { assertWritable, diskError, errorCode, onDisk, realTarget } from "./disk.js";
import { Draft } from "./draft.js";
import type { Plan } from "./plan.js";
import { refuseReadOnly } from "./read-only.js";

const LOCK_NAME = ".nagi.lock";
/** A write takes milliseconds, so a lock this old was left by a killed process. */
const LOCK_STALE_MS = 3000;
const LOCK_RETRIES = { retries: 150, minTimeout: 10, maxTimeout: 100, randomize: true };
const MAX_ATTEMPTS = 5;

export interface PlanOptions {
  /** The directory that relative names start from, and that is locked while writing. */
  dir: string;
  /** Work out the result, but write nothing and take no lock. Default: false. */
  dryRun?: boolean;
  /** Create `dir` if there is something to write to it, where the default is to refuse. */
  createDir?: boolean;
  /** In a dry run, do not refuse a file for being read-only. Default: false. */
  ignoreReadOnly?: boolean;
  /** Refuse a read-only file with what to declare in its source. Default: false. */
  showDeclarations?: boolean;
  /** Becomes `plan.variables`. */
  variables?: Environment;
}

export interface PlanResult {
  /** Every file passed to `plan.write`, changed or not, in the order of writing. */
  files: FileOutcome[];
  warnings: string[];
  notes: string[];
}

/**
 * Lets `build` edit files in memory, then writes them all or none, each atomically.
 * `build` runs again if another program changes one of the files meanwhile.
 *
 * @throws IntegrationError, with nothing changed.
 */
export async function runPlan(
  options: PlanOptions,
  build: (plan: Plan) => void,
): Promise<PlanResult> {
  const dir = resolve(options.dir);
  const makeDraft = (): Draft => {
    const draft = new Draft(dir, options.variables);
    build(draft);
    if (!(options.dryRun && options.ignoreReadOnly)) checkFiles(draft, options);
    return draft;
  };
  let draft = makeDraft();
  if (!options.dryRun && needsDisk(draft)) {
    if (!options.createDir && !existsSync(dir)) {
      throw new IntegrationError(`${dir} does not exist`, {
        file: dir,
        fix: "Create it and run this again.",
      });
    }
    draft = await withLock(dir, () => commitOrStartOver(draft, makeDraft));
  }
  return { files: draft.files, warnings: [...draft.warnings], notes: [...draft.notes] };
}

function ignore(): void {}

function checkFiles(draft: Draft, { showDeclarations }: PlanOptions): void {
  if (showDeclarations) refuseReadOnly(draft);
  for (const { path, before, after, owned } of draft.changedFiles) {
    assertWritable(path, after === undefined ? "remove" : "write");
    if (!owned && before !== undefined && statSync(path).nlink > 1) {
      draft.note(`${path} has other hard links, which keep the old text. A symlink would follow.`);
    }
  }
}

function needsDisk(draft: Draft): boolean {
  return (
    draft.changedFiles.length > 0 ||
    filesLackingExecuteBit(draft).length > 0 ||
    [...draft.folders.keys()].some((folder) => existsSync(folder)) ||
    // A killed run may have finished its writes but not cleared up.
    existsSync(join(draft.dir, LOCK_NAME))
  );
}

function commitOrStartOver(first: Draft, makeDraft: () => Draft): Draft {
  for (let draft = first, attempt = 1; ; draft = makeDraft(), attempt++) {
    const stale = commit(draft);
    if (stale === undefined) return draft;
    if (attempt === MAX_ATTEMPTS) {
      throw new IntegrationError(`${stale} keeps changing while Nagi edits it`, {
        file: stale,
        fix: "Close the program that writes to it and run this again.",
      });
    }
  }
}

async function withLock<T>(dir: string, action: () => T): Promise<T> {
  const undo: Undo = [];
  try {
    onDisk("created", dir, () => createFolders(realTarget(dir), undo));
    const release = await acquireLock(dir);
    try {
      return action();
    } finally {
      // A lock that cannot be removed goes stale, and is no reason to report a failure.
      await release().catch(ignore);
    }
  } catch (error) {
    rollBack(undo);
    throw error;
  }
}

async function acquireLock(dir: string): Promise<() => Promise<void>> {
  // Loaded late: importing it installs signal handlers, and status never needs it.
  const { default: lockfile } = await import("proper-lockfile");
  // One of those handlers would turn a file size limit, which Node reports as an error, into a kill.
  if (!process.listeners("SIGXFSZ").includes(ignore)) process.on("SIGXFSZ", ignore);
  const lockfilePath = join(dir, LOCK_NAME);
  assertWritable(lockfilePath, "remove");
  try {
    // After the clock was set back, an abandoned lock would never grow old enough.
    const lockedAt = statSync(lockfilePath, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (lockedAt > Date.now() + LOCK_STALE_MS) utimesSync(lockfilePath, new Date(), new Date());
    return await lockfile.lock(dir, {
      lockfilePath,
      stale: LOCK_STALE_MS,
      retries: LOCK_RETRIES,
      // Every file is compared again just before it is replaced, so losing the lock is no fault.
      onCompromised: ignore,
    });
  } catch (error) {
    if (errorCode(error) !== "ELOCKED") throw diskError("written", dir, error);
    throw new IntegrationError(`${dir} is locked by another Nagi command`, {
      file: lockfilePath,
      fix: `Wait for it, or remove ${lockfilePath} if none is running.`,
    });
  }
}
