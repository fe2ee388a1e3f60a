import type { AgentChange } from "../model/changes.js";
import type { Clock } from "../support/clock.js";
import { Feed } from "../support/feed.js";
import type { Knowledge } from "./senses.js";
import { TrackedAgent } from "./tracked-agent.js";

export type TrackedChange = AgentChange & { agent: TrackedAgent };

/** Every tracked agent, by the id that its reports carry. */
export class Tracker {
  readonly changes = new Feed<TrackedChange>();
  readonly #agents = new Map<string, TrackedAgent>();

  constructor(
    readonly clock: Clock,
    private readonly knowledge: Knowledge,
  ) {}

  get agents(): ReadonlyMap<string, TrackedAgent> {
    return this.#agents;
  }

  /** The agent takes reports at once, and publishes its changes from `watch` on. */
  add(id: string, cwd: string): TrackedAgent {
    const agent: TrackedAgent = new TrackedAgent(id, cwd, this.clock, this.knowledge, (changes) =>
      this.changes.publish(...changes.map((change) => ({ ...change, agent }))),
    );
    this.#agents.set(id, agent);
    return agent;
  }

  remove(agent: TrackedAgent): void {
    agent.stop();
    this.#agents.delete(agent.id);
  }

  /** Those in which a process of this adapter's agent runs. */
  running(adapterId: string): TrackedAgent[] {
    return [...this.#agents.values()].filter(
      (each) => each.watched && each.state.run?.agent === adapterId,
    );
  }
}
