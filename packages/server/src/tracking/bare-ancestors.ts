import { type Ancestor, MAX_ANCESTORS } from "@nagi/protocol";
import type { TrackedAgent } from "./tracked-agent.js";

const REMEMBERED_SENDERS = 8;

const chains = new WeakMap<TrackedAgent, Map<string, readonly Ancestor[]>>();

/**
 * Without `/proc`, a plugin sends only its own pid and its parent's, since running `ps` would slow
 * its agent. The rest of the chain, which tells a nested run, is looked up here once per sender.
 */
export async function wholeChain(
  agent: TrackedAgent,
  sent: readonly Ancestor[],
): Promise<readonly Ancestor[]> {
  const bare = sent.length === 2 && sent.every(({ name, pgid }) => !name && !pgid);
  if (!bare || sent[0]?.pid === agent.state.run?.pid) return sent;
  const known = chains.get(agent)?.get(keyOf(sent));
  if (known) return known;
  const inspector = agent.processWatch?.processes.inspector;
  const found = await inspector?.namedAncestors(sent[0]?.pid ?? 0).catch(() => undefined);
  if (!found) return sent;
  const named = found
    .slice(0, MAX_ANCESTORS)
    .map(({ pid, pgid, comm }) => ({ pid, pgid, name: comm }));
  // Pids from a container or another machine fit no parent and child here.
  const chain = keyOf(named) === keyOf(sent) ? named : sent;
  const others = [...(chains.get(agent) ?? [])].slice(1 - REMEMBERED_SENDERS);
  chains.set(agent, new Map([...others, [keyOf(sent), chain]]));
  return chain;
}

function keyOf([sender, parent]: readonly Ancestor[]): string {
  return `${sender?.pid} ${parent?.pid}`;
}
