import * as fs from "node:fs";
import { join } from "node:path";
import type { IntegrationAdapter } from "@nagi/core";
import type { HookMemory } from "@nagi/core/host";
import { createHookInterpreter, paneOfDropFile, parseDropFile } from "@nagi/core/host";
import type { Report } from "@nagi/protocol";
import { Alarm, type Clock, every } from "../support/clock.js";
import { messageOf } from "../support/server-error.js";

const MAX_FILE_BYTES = 64 * 1024 * 1024;
/** How long a half-written event holds up the later ones of its pane. */
const HOLD_MS = 500;
/** Longer than any agent lets a hook run. */
const ABANDON_MS = 30_000;
/** Finds what the watcher missed, and puts back a folder that was removed. */
const SWEEP_MS = 2000;
/** What event tables remember of turns under way, for the next server. Hooks do not count dot files. */
const MEMORY_FILE = ".unfinished.json";

export interface DropFolderOptions {
  dir: string;
  clock: Clock;
  adapters(): readonly Pick<IntegrationAdapter, "id" | "events">[];
  /** An event's file is kept until the result resolves, so a crash before then repeats it. */
  onReport(report: Report, facts: { cwd?: string }): unknown;
  log(message: string): void;
}

export interface DropFolder {
  /** Hands over, before it returns, every whole event that is in the folder now. */
  drain(): void;
  close(): void;
}

/**
 * Turns the files that hook scripts drop into reports, in the order in which they were created.
 * What an earlier server left is handed over before this returns.
 */
export function openDropFolder({
  dir,
  clock,
  adapters,
  onReport,
  log,
}: DropFolderOptions): DropFolder {
  /** By pane, then by file in order of creation: when it was first seen. */
  const waiting = new Map<string, Map<string, number>>();
  /** Handed over, but not yet removed. */
  const taken = new Set<string>();
  const memoryPath = join(dir, MEMORY_FILE);
  let savedMemory = "{}";
  const interpreter = createHookInterpreter(adapters, loadMemory());
  let watcher: fs.FSWatcher | undefined;
  let watched: string | undefined;
  const retry = new Alarm(clock, takeAll);
  let batchEnd: NodeJS.Immediate | undefined;

  function guarded(action: () => void): void {
    try {
      action();
    } catch (error) {
      log(`drop folder ${dir}: ${messageOf(error)}`);
    }
  }

  function loadMemory(): Record<string, HookMemory> {
    try {
      savedMemory = fs.readFileSync(memoryPath, "utf8");
      const memories: Record<string, HookMemory> = JSON.parse(savedMemory);
      return Object.fromEntries(Object.entries(memories).filter(([, each]) => Array.isArray(each)));
    } catch {
      return {};
    }
  }

  function saveMemory(): void {
    const memory = JSON.stringify(interpreter.unfinished());
    if (memory === savedMemory) return;
    savedMemory = memory;
    if (memory === "{}") fs.rmSync(memoryPath, { force: true });
    // A torn copy is read as empty, which costs one turn's count at most.
    else fs.writeFileSync(memoryPath, memory, { mode: 0o600 });
  }

  function remove(name: string): void {
    guarded(() => fs.rmSync(join(dir, name), { force: true, recursive: true }));
    taken.delete(name);
  }

  /** Returns whether the file is dealt with. */
  function take(paneId: string, name: string, age: number): boolean {
    const path = join(dir, name);
    const stat = fs.lstatSync(path, { throwIfNoEntry: false });
    if (!stat) return true;
    const usable = stat.isFile() && stat.size <= MAX_FILE_BYTES;
    const { events, complete } = parseDropFile(
      usable ? readEvents(path, stat.size, age >= ABANDON_MS) : "",
    );
    if (usable && !complete && age < ABANDON_MS) return false;
    if (!complete) log(`drop folder: discarded ${name}, which is unfinished or over 64 MB`);

    taken.add(name);
    const results: unknown[] = [];
    for (const event of events) {
      guarded(() => {
        const { reports, cwd } = interpreter.interpret(paneId, event);
        for (const report of reports) results.push(onReport(report, { cwd }));
      });
    }
    void Promise.allSettled(results).then(() => remove(name));
    return true;
  }

  function takeInOrder(paneId: string): void {
    const files = waiting.get(paneId) ?? new Map<string, number>();
    for (const [name, seenAt] of files) {
      const age = clock.now() - seenAt;
      let done = true;
      guarded(() => {
        done = take(paneId, name, age);
      });
      if (done) files.delete(name);
      else if (age < HOLD_MS) {
        retry.setBy(clock.now() + HOLD_MS);
        break;
      }
    }
    if (files.size === 0) waiting.delete(paneId);
    guarded(saveMemory);
  }

  function takeAll(): void {
    for (const paneId of [...waiting.keys()]) takeInOrder(paneId);
  }

  /** Queues a file, and returns its pane. */
  function notice(name: string, seenAt: number): string | undefined {
    const paneId = name.startsWith(".") || taken.has(name) ? undefined : paneOfDropFile(name);
    if (paneId === undefined) return undefined;
    const files = waiting.get(paneId) ?? new Map<string, number>();
    if (!files.has(name)) waiting.set(paneId, files.set(name, seenAt));
    return paneId;
  }

  function changed(name: string | null): void {
    if (process.platform === "linux") {
      const paneId = name && notice(name, clock.now());
      if (paneId) takeInOrder(paneId);
    } else {
      // macOS tells of changes in batches and in any order, so only the files' ages give theirs.
      batchEnd ??= setImmediate(() => {
        batchEnd = undefined;
        drain();
      });
    }
  }

  function ensureWatched(): void {
    // Payloads hold prompts.
    fs.mkdirSync(dir, { recursive: true, mode: 0o700 });
    const stat = fs.lstatSync(dir);
    if (!stat.isDirectory() || stat.uid !== process.getuid?.()) {
      throw new Error("it is not a folder of this user's");
    }
    // A new folder may get the old one's inode number.
    const identity = `${stat.ino} ${stat.birthtimeMs}`;
    if (identity === watched) return;
    fs.chmodSync(dir, 0o700);
    watcher?.close();
    watcher = fs
      .watch(dir, { persistent: false }, (_, name) => changed(name))
      .on("error", () => {
        watched = undefined;
      });
    watched = identity;
  }

  /** File times are as coarse as a clock tick, so pids settle a tie. */
  function listByAge(): { name: string; time: number }[] {
    const files = fs
      .readdirSync(dir)
      .flatMap((name) => {
        const stat = fs.lstatSync(join(dir, name), { throwIfNoEntry: false });
        return stat ? [{ name, time: stat.birthtimeMs || stat.mtimeMs }] : [];
      })
      .sort((a, b) => a.time - b.time || a.name.localeCompare(b.name, "en", { numeric: true }));
    // A file from the future was written before the clock was set back, and so before the others.
    const future = clock.wall() + 1000;
    return files.sort((a, b) => Number(b.time > future) - Number(a.time > future));
  }

  function drain(): void {
    guarded(ensureWatched);
    guarded(() => {
      for (const { name, time } of listByAge()) {
        notice(name, clock.now() - Math.max(0, clock.wall() - time));
      }
    });
    takeAll();
  }

  drain();
  const endSweeps = every(clock, SWEEP_MS, drain);
  return {
    drain,
    close(): void {
      endSweeps();
      retry.stop();
      clearImmediate(batchEnd);
      watcher?.close();
    },
  };
}

/**
 * The first `size` bytes of a file that its hook may still be adding to. Unless it is abandoned,
 * it is read only once it ends in a NUL as a whole event does, and not each time that it grows.
 */
function readEvents(path: string, size: number, abandoned: boolean): string {
  const descriptor = fs.openSync(path, "r");
  const from = (start: number): string => {
    const bytes = Buffer.allocUnsafe(size - start);
    return bytes.toString("utf8", 0, fs.readSync(descriptor, bytes, 0, bytes.length, start));
  };
  try {
    return size > 0 && (abandoned || from(size - 1) === "\0") ? from(0) : "";
  } finally {
    fs.closeSync(descriptor);
  }
}
