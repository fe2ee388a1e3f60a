import {
  appendFileSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { advance, type HookMemory, type Outcome } from "./memory.js";
import type { HookEvent } from "./read-event.js";

/** Folded between turns, when no other hook is likely to append, or else at the hard limit. */
const FOLD_WHEN_IDLE = 32;
const FOLD_ALWAYS = 400;
/** No hook is this slow to start, so an entry further ahead means that the clock was set back. */
const LONGEST_RACE_US = 30_000_000;

/** `at` is the hook's start in epoch microseconds. An entry with `memory` stands for all before it. */
type Entry = { at: number; event: HookEvent } | { at: number; memory: HookMemory };

export interface Recorded {
  outcome: Outcome;
  /** In epoch nanoseconds. */
  seq: bigint;
}

function journalPath(name: string): string {
  const user = process.getuid?.();
  const folder = join(tmpdir(), `nagi-hooks-${user}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stat = lstatSync(folder);
  if (!stat.isDirectory() || stat.uid !== user) throw new Error(`${folder} is somebody else's`);
  return join(folder, name);
}

function readEntries(path: string): Entry[] {
  return readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line) => {
      try {
        return [JSON.parse(line) as Entry];
      } catch {
        return [];
      }
    });
}

/**
 * Adds an event to a pane's journal, and returns what follows from all events so far.
 *
 * Hooks run in parallel, and a later one may get here first. So each appends and then replays the
 * journal in order of start, which needs no lock: the last to append reports the true state.
 */
export function record(name: string, event: HookEvent, startedAt: number): Recorded {
  const path = journalPath(name);
  appendFileSync(path, "", { mode: 0o600 });
  const newest = Math.max(0, ...readEntries(path).map(({ at }) => at));
  const at = newest - startedAt > LONGEST_RACE_US ? newest + 1 : startedAt;
  appendFileSync(path, `${JSON.stringify({ at, event: { ...event, cwd: undefined } })}\n`);

  const entries = readEntries(path);
  // A fold stays first even when a straggler started before it.
  const events = entries.filter((entry) => "event" in entry).sort((a, b) => a.at - b.at);
  let memory = entries.find((entry) => "memory" in entry)?.memory ?? [];
  let outcome: Outcome = { identify: false, release: false };
  for (const entry of events) {
    const [after, next] = advance(memory, entry.event);
    memory = after;
    if (entry.at === at) outcome = next;
    else if (entry.at > at && (next.state || next.release)) {
      const identify = outcome.identify && outcome.session === next.session;
      outcome = { ...next, identify, fresh: outcome.fresh && !next.identify };
    }
  }

  const last = Math.max(...entries.map((entry) => entry.at));
  if (outcome.release) rmSync(path, { force: true });
  else if (entries.length > (outcome.state === "idle" ? FOLD_WHEN_IDLE : FOLD_ALWAYS)) {
    const folded = `${path}.${process.pid}`;
    writeFileSync(folded, `${JSON.stringify({ at: last, memory })}\n`, { mode: 0o600 });
    renameSync(folded, path);
  }
  // An overtaken hook has seen more than the one that overtook it, so its report must count as later.
  const correction = last > at ? 2 * entries.length : 0;
  return { outcome, seq: BigInt(last) * 1000n + BigInt(correction) };
}
