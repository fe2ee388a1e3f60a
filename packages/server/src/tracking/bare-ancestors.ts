import { type Ancestor, MAX_ANCESTORS } from "@nagi/protocol";
import type { ProcessInspector } from "../process/process-info.js";
import type { Pane } from "./tracked-agent.js";

const REMEMBERED_SENDERS = 8;

/**
 * Without `/proc`, a plugin sends only its own pid and its parent's, since running `ps` would slow
 * its agent. The rest of the chain, which tells a nested run, is looked up here once per sender.
 */
export class BareAncestors {
  readonly #inspector: ProcessInspector;
  readonly #chains = new WeakMap<Pane, Map<string, readonly Ancestor[]>>();

  constructor(inspector: ProcessInspector) {
    this.#inspector = inspector;
  }

  /** A report's whole chain, unless it has yet to be looked up. */
  known(pane: Pane, sent: readonly Ancestor[]): readonly Ancestor[] | undefined {
    const bare = sent.length === 2 && sent.every(({ name, pgid }) => !name && !pgid);
    if (!bare || sent[0]?.pid === pane.state.run?.pid) return sent;
    return this.#chains.get(pane)?.get(keyOf(sent));
  }

  async lookUp(pane: Pane, sent: readonly Ancestor[]): Promise<readonly Ancestor[]> {
    const known = this.known(pane, sent);
    if (known) return known;
    const found = await this.#inspector.namedAncestors(sent[0]?.pid ?? 0).catch(() => undefined);
    if (!found) return sent;
    const named = found
      .slice(0, MAX_ANCESTORS)
      .map(({ pid, pgid, comm }) => ({ pid, pgid, name: comm }));
    // Pids from a container or another machine fit no parent and child here.
    const chain = keyOf(named) === keyOf(sent) ? named : sent;
    const others = [...(this.#chains.get(pane) ?? [])].slice(1 - REMEMBERED_SENDERS);
    this.#chains.set(pane, new Map([...others, [keyOf(sent), chain]]));
    return chain;
  }
}

function keyOf([sender, parent]: readonly Ancestor[]): string {
  return `${sender?.pid} ${parent?.pid}`;
}
