import type { Result } from "@nagi/protocol";
import { type Clock, sleep } from "../support/clock.js";
import type { Sender } from "../tracking/intake.js";
import type { Pane } from "../workspaces/pane.js";
import { whyForeign } from "./belonging.js";
import { examine, type Found, type Surroundings } from "./examine.js";
import type { Guests } from "./guests.js";

/** How long an agent's first reports wait for it to show that it is no headless run. */
const START_MS = { poll: 250, limit: 5000 };
const REMEMBERED = 64;

type Verdict = Result<"watch.explain">["processes"][number];

interface Watch {
  guests: Guests;
  admit(found: Found): Promise<void>;
  /** Why nothing is watched, as the end of a sentence. */
  whyOff(): string | undefined;
}

/** Answers questions about one process, without waiting for a scan. */
export class Lookups {
  /** By pid, when a report first had to wait for its agent. */
  readonly #awaited = new Map<number, number>();

  constructor(
    private readonly from: Surroundings,
    private readonly watch: Watch,
    private readonly clock: Clock,
  ) {}

  /** Finds out whose a report from this process is: that of its own row, or of the agent above it. */
  async senderOf(pid: number, traced: boolean): Promise<Sender | undefined> {
    const { inspector, paths } = this.from;
    const known = this.watch.guests.withPid(pid);
    if (known && !traced) return { id: known.id };
    if (this.watch.whyOff() || (!known && (await whyForeign(inspector, paths, pid))))
      return undefined;
    const chain = await inspector.withAncestors(pid);
    const find = (): Pane | undefined =>
      known ?? chain.map((row) => this.watch.guests.withPid(row.pid)).find(Boolean);
    // An agent may report before a scan has found it.
    for (const row of chain.toReversed()) if (!find()) await this.#admitInTime(row.pid);
    const ancestors = chain.map(({ pid, pgid, comm }) => ({ pid, pgid, name: comm }));
    const [program] = await inspector.lineage(pid, pid);
    return { id: find()?.id, ancestors, argv: program?.argv };
  }

  /**
   * Says of a process which row it has, or why none.
   * @param pid Default: every agent whose environment leads to this server.
   */
  async explain(pid: number | undefined): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    for (const each of pid === undefined ? await this.from.inspector.pids() : [pid]) {
      const verdict = await this.#explain(each);
      const isInner = verdict.pane_id && verdicts.some((v) => v.pane_id === verdict.pane_id);
      if (pid !== undefined || (verdict.agent !== undefined && !isInner)) verdicts.push(verdict);
    }
    return verdicts;
  }

  async #explain(pid: number): Promise<Verdict> {
    const row = this.watch.guests.withPid(pid);
    if (row) return { pid, agent: row.agent.state.run?.agent, pane_id: row.id };
    const verdict = await examine(this.from, pid);
    const { agent } = verdict;
    if ("reason" in verdict) return { pid, agent, reason: verdict.reason };
    await this.watch.admit(verdict);
    if (this.watch.guests.withPid(pid)) return { pid, agent, pane_id: verdict.id };
    const reason = this.watch.whyOff() ?? "it has just ended or been suspended";
    return { pid, agent, reason };
  }

  async #admitInTime(pid: number): Promise<void> {
    const { clock } = this;
    for (; ; await sleep(clock, START_MS.poll)) {
      const verdict = await examine(this.from, pid);
      if ("id" in verdict) return this.watch.admit(verdict);
      if (verdict.again !== "soon") return;
      const since = this.#awaited.get(pid) ?? clock.now();
      this.#awaited.set(pid, since);
      for (const oldest of [...this.#awaited.keys()].slice(0, -REMEMBERED))
        this.#awaited.delete(oldest);
      if (clock.now() >= since + START_MS.limit) return;
    }
  }
}
