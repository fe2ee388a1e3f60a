import type { ProcessRow } from "../process/process-table.js";
import { examine, type Found, type Surroundings } from "./examine.js";

/** A new process may yet become another program, so it is examined again until it is this many scans old. */
const YOUNG_SCANS = 4;
/** How many of the older processes on terminals one scan checks for a change, such as an `exec`. */
const CHECKS_PER_SCAN = 25;

/** What must change before an older process is worth examining again. */
function signatureOf({ comm, pgid, foregroundPgid }: ProcessRow): string {
  return `${pgid === foregroundPgid} ${comm}`;
}

/** Finds agents among the machine's processes. A scan costs by what is new, not by what there is. */
export class Scanner {
  #known = new Set<number>();
  /** By pid, how many scans ago it appeared. It is examined at 0, 1, 2, 4 and so on. */
  readonly #young = new Map<number, number>();
  /** Signatures by pid, the longest unchecked first. */
  readonly #onTerminals = new Map<number, string>();

  constructor(private readonly from: Surroundings) {}

  /** @returns Agents that are new or young. One may be returned by several scans. */
  async scan(): Promise<Found[]> {
    const pids = new Set(await this.from.inspector.pids());
    for (const pid of pids) if (!this.#known.has(pid)) this.#young.set(pid, 0);
    this.#known = pids;
    await this.#checkOlder();

    const found: Found[] = [];
    for (const [pid, age] of this.#young) {
      this.#young.set(pid, age + 1);
      if (!pids.has(pid)) this.#young.delete(pid);
      if (!pids.has(pid) || (age & (age - 1)) !== 0) continue;
      const verdict = await examine(this.from, pid);
      if ("id" in verdict) found.push(verdict);
      const again = "id" in verdict ? undefined : verdict.again;
      if (again === "soon" || age < YOUNG_SCANS) continue;
      this.#young.delete(pid);
      if (again) this.#onTerminals.set(pid, signatureOf(again));
    }
    return found;
  }

  /** Has the next scans examine a process as if it were new. */
  forget(pid: number): void {
    this.#known.delete(pid);
  }

  async #checkOlder(): Promise<void> {
    const due = [...this.#onTerminals].slice(0, CHECKS_PER_SCAN);
    const { source } = this.from.inspector;
    const rows = await Promise.all(due.map(([pid]) => source.row(pid)));
    for (const [index, [pid, signature]] of due.entries()) {
      const row = rows[index];
      this.#onTerminals.delete(pid);
      if (!row) continue;
      if (signatureOf(row) === signature) this.#onTerminals.set(pid, signature);
      else this.#young.set(pid, YOUNG_SCANS);
    }
  }
}
