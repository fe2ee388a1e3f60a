import type { AgentDaemon, DaemonConversation, IntegrationAdapter } from "@nagi/core";
import type { Run } from "../model/tracked-state.js";
import { configDirOf } from "./own-status.js";
import type { Knowledge, OwnWord, StatusSource } from "./senses.js";
import type { TrackedAgent } from "./tracked-agent.js";
import type { Tracker } from "./tracker.js";

/** A daemon keeps a conversation loaded for about a minute after its terminal has gone. */
const LINGER_MS = 90_000;
/** A process younger than this may have yet to open its conversation, so an older one is not its own. */
const OPENING_MS = 10_000;
/** Both times are known only to the second. */
const SLACK_MS = 2000;

interface Link {
  /** Absent until the daemon has answered. */
  conversations?: DaemonConversation[];
  readonly closer: AbortController;
}

/**
 * The states that agents' shared daemons tell. A daemon does not say which terminal has which
 * conversation, so one counts only where a directory has one process and one conversation.
 */
export class Daemons {
  /** By config directory. */
  readonly #links = new Map<string, Link>();
  /** What to call for each agent when anything changes. */
  readonly #followers = new Map<TrackedAgent, (() => void) | undefined>();
  /** Conversations whose agents have gone, and until when they may still be loaded. */
  readonly #abandoned = new Map<string, number>();

  constructor(
    private readonly tracker: Tracker,
    private readonly knowledge: Knowledge,
  ) {}

  /** @param startedAt When the agent's process started, by the wall clock. */
  sourceFor(agent: TrackedAgent, adapter: IntegrationAdapter, startedAt: number): StatusSource {
    let configDir: Promise<string | undefined> | undefined;
    let settled = false;
    this.#followers.set(agent, undefined);
    return {
      word: async (run): Promise<OwnWord | undefined> => {
        const { daemon } = adapter;
        const { state_from } = this.knowledge.settings.config.agents[adapter.id] ?? {};
        settled = true;
        if (!daemon || state_from === "screen" || optsOut(run, daemon)) return undefined;
        configDir ??= configDirOf(adapter, run, this.knowledge);
        const directory = await configDir;
        if (!directory || !this.#followers.has(agent)) return undefined;
        const { conversations } = this.#linkTo(directory, daemon);
        const found = this.#match(agent, daemon, conversations ?? []);
        const opening = agent.clock.wall() < startedAt + OPENING_MS;
        const early = opening && found !== undefined && found.createdAt < startedAt - SLACK_MS;
        settled = conversations !== undefined && found !== undefined && !early;
        if (!found || early) return undefined;
        return { state: found.state, message: found.message, conversationId: found.id };
      },
      follow: (changed): true | undefined => {
        this.#followers.set(agent, changed);
        return settled || undefined;
      },
      stop: () => this.#leave(agent),
    };
  }

  /** A process has come or gone, in any place, which may settle or unsettle its directory. */
  runChanged({ state: { run, conversation }, clock }: TrackedAgent): void {
    const now = clock.now();
    for (const [id, until] of this.#abandoned) if (until <= now) this.#abandoned.delete(id);
    if (!run && conversation?.id) this.#abandoned.set(conversation.id, now + LINGER_MS);
    this.#changed();
  }

  #changed(): void {
    for (const follower of this.#followers.values()) follower?.();
  }

  #match(
    agent: TrackedAgent,
    daemon: AgentDaemon,
    conversations: readonly DaemonConversation[],
  ): DaemonConversation | undefined {
    const { run, facts } = agent.state;
    const isAbandoned = (id: string): boolean =>
      agent.clock.now() < (this.#abandoned.get(id) ?? 0) && !facts.sighted?.seen?.args.includes(id);
    const processes = this.tracker
      .running(run?.agent ?? "")
      .filter(({ state }) => state.facts.foregroundCwd === facts.foregroundCwd)
      .filter(({ state }) => !optsOut(state.run, daemon));
    const here = conversations.filter(
      ({ id, cwd }) => cwd === facts.foregroundCwd && !isAbandoned(id),
    );
    return processes.length === 1 && here.length === 1 ? here[0] : undefined;
  }

  #linkTo(configDir: string, daemon: AgentDaemon): Link {
    const known = this.#links.get(configDir);
    if (known) return known;
    const link: Link = { closer: new AbortController() };
    const onChange = (conversations: DaemonConversation[]): void => {
      link.conversations = conversations;
      this.#changed();
    };
    // The next reading connects again.
    const ended = (): void => {
      if (this.#links.get(configDir) === link) this.#links.delete(configDir);
      if (link.conversations) this.#changed();
    };
    this.#links.set(configDir, link);
    daemon.follow({ configDir, signal: link.closer.signal, onChange }).then(ended, ended);
    return link;
  }

  #leave(agent: TrackedAgent): void {
    this.#followers.delete(agent);
    if (this.#followers.size > 0) return;
    for (const { closer } of this.#links.values()) closer.abort();
    this.#links.clear();
  }
}

function optsOut(run: Run | undefined, { optOutFlags = [] }: AgentDaemon): boolean {
  return run?.launch?.flags.some((flag) => optOutFlags.includes(flag.split("=")[0] ?? "")) ?? false;
}
