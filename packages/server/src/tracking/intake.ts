import { outsideSender } from "@nagi/core/host";
import { type Ancestor, ApiError, type Report, type SessionParams } from "@nagi/protocol";
import type { Origin, ReportEvent } from "../model/events.js";
import { IGNORED } from "../model/reports.js";
import { officialSource } from "../model/tracked-state.js";
import { plainText } from "../support/plain-text.js";
import { messageOf } from "../support/server-error.js";
import { takeTurns } from "../support/turns.js";
import { traceLineage, wholeChain } from "./origin.js";
import type { Knowledge } from "./senses.js";
import { findDaemonClient } from "./shared-daemon.js";
import type { TrackedAgent } from "./tracked-agent.js";
import type { Tracker } from "./tracker.js";

const MAX_MESSAGE_LENGTH = 200;
/** How old a look at the foreground may be, when the report agrees with it and when it does not. */
const FRESH_MS = { expected: 1000, surprising: 20 };

/** A process outside the panes that has reported. */
export interface Sender {
  /** The tracked agent that it is, or that it runs under. */
  id: string | undefined;
  /** It, and then its parents. */
  ancestors?: Ancestor[];
  argv?: readonly string[];
}

/** Takes reports from the socket and the drop folder to the agent that they are about. */
export class ReportIntake {
  /** Keeps a daemon's reports in order while each waits to learn its agent. */
  readonly #inTurn = takeTurns();
  readonly #finding = new Map<number, Promise<unknown>>();

  constructor(
    private readonly tracker: Tracker,
    private readonly knowledge: Knowledge,
    /** @param traced Whether the report comes with its sender's parents. */
    private readonly senderOf?: (pid: number, traced: boolean) => Promise<Sender | undefined>,
  ) {}

  /**
   * @param cwd The agent's directory, where its event named one.
   * @returns Why the report was ignored, if it was.
   */
  async receive(report: Report, cwd?: string): Promise<string | undefined> {
    const { pane_id, agent, ancestors: sent = [] } = report.params;
    const pid = outsideSender(pane_id);
    if (pid === undefined) return this.#receive(report, pane_id, sent, cwd);
    const sender = await this.#findSender(pid, sent.length > 0);
    const mark = this.knowledge.settings.catalog.find(agent)?.adapter.process.daemonArgument;
    const isDaemon = mark !== undefined && sender?.argv?.includes(mark);
    if (sender?.id === undefined && !isDaemon) return IGNORED.unwatched;
    const ancestors = (sent.length > 0 && sender?.ancestors) || sent;
    return this.#receive(report, isDaemon ? pane_id : (sender?.id ?? pane_id), ancestors, cwd);
  }

  /** One process's reports keep their order while the first waits for its agent to be found. */
  #findSender(pid: number, traced: boolean): Promise<Sender | undefined> {
    const earlier = this.#finding.get(pid);
    const finding = Promise.allSettled([earlier]).then(() => this.senderOf?.(pid, traced));
    this.#finding.set(pid, finding);
    return finding.finally(() => this.#finding.get(pid) === finding && this.#finding.delete(pid));
  }

  async #receive(
    report: Report,
    id: string,
    sent: readonly Ancestor[],
    cwd?: string,
  ): Promise<string | undefined> {
    const { settings, log } = this.knowledge;
    const event = this.#toEvent(report, cwd);
    const args = "agent_args" in report.params ? report.params.agent_args : undefined;
    const viaDaemon =
      sent.length > 0 &&
      event.source === officialSource(event.agent) &&
      settings.catalog.find(event.agent)?.adapter.process.sharedDaemon;
    const agent = this.tracker.agents.get(id);
    // A daemon outlives the pane that started it.
    if (!agent && viaDaemon) return this.#route(event, undefined);
    if (!agent) throw new ApiError("pane_not_found", `pane ${plainText(id)} not found`);

    const applied = await agent.inTurn(async () => {
      const ancestors = await wholeChain(agent, sent);
      // A report counts even if the system does not say in time what runs in its pane.
      const failed = (error: unknown): void =>
        log.info(`Cannot look at pane ${id}: ${messageOf(error)}.`);
      const routine = event.type !== "conversation" && agent.state.run?.agent === event.agent;
      if (needsLook(agent, event, ancestors)) await agent.processWatch?.look(routine).catch(failed);
      const isOwn = opensRun(agent, event) && originOf(agent, ancestors).kind !== "nested";
      if (isOwn) await agent.processWatch?.reviewLaunch(event.agent, args).catch(failed);
      if (viaDaemon && this.#isFromDaemon(agent, event, ancestors)) return undefined;
      return { ignored: apply(agent, event, originOf(agent, ancestors)) };
    });
    return applied ? applied.ignored : this.#route(event, agent);
  }

  /** Resolves once the shared daemons' reports so far have found their agents, or none. */
  routed(): Promise<void> {
    return this.#inTurn(() => undefined);
  }

  #toEvent({ method, params }: Report, cwd: string | undefined): ReportEvent {
    const { id: agent, known } = this.knowledge.settings.catalog.identify(params.agent);
    const seq = params.seq === undefined ? undefined : BigInt(params.seq);
    const { agent_session_id: id, agent_session_path: path } = params as SessionParams;
    const sender = { source: plainText(params.source), agent, known, seq, origin: UNKNOWN };
    const event = { ...sender, cwd, conversationId: id, conversationPath: path };
    if (method === "pane.release_agent") return { ...event, type: "release" };
    if (method === "pane.report_agent_session") {
      const { session_start_source: startSource, agent_session_fresh: fresh } = params;
      return { ...event, type: "conversation", startSource, fresh };
    }
    const message = plainText(params.message ?? "", MAX_MESSAGE_LENGTH, " ") || undefined;
    const { state, turn, topic } = params;
    return { ...event, type: "state", state, message, turn, topic };
  }

  #isFromDaemon(agent: TrackedAgent, event: ReportEvent, ancestors: readonly Ancestor[]): boolean {
    const { kind } = traceLineage(ancestors, agent.rootPid, agent.state);
    if (kind !== "outside") return kind === "detached";
    // With no sign of the agent anywhere, this is a relay, and its pane id is all there is.
    const facts = this.knowledge.settings.catalog.find(event.agent)?.adapter.process;
    const named = ancestors.some(({ name }) => facts?.executables.some((other) => other === name));
    return named || this.tracker.running(event.agent).length > 0;
  }

  #route(report: ReportEvent, named: TrackedAgent | undefined): Promise<string | undefined> {
    const arrivedAt = this.tracker.clock.now();
    return this.#inTurn(async () => {
      const agent = await findDaemonClient(this.tracker, report, arrivedAt);
      if (!agent) return named?.dispatch({ type: "stray", report }) ?? IGNORED.stray;
      agent.screenWatch?.accountForTurn();
      return apply(agent, report, { kind: "root" });
    });
  }
}

const UNKNOWN: Origin = { kind: "unknown" };

function apply(agent: TrackedAgent, event: ReportEvent, origin: Origin): string | undefined {
  const { job, facts } = agent.state;
  // The process knows where it must be restarted. An event's directory follows the agent's `cd`.
  return agent.dispatch({ ...event, origin, cwd: (job && facts.foregroundCwd) ?? event.cwd });
}

function originOf({ rootPid, state }: TrackedAgent, ancestors: readonly Ancestor[]): Origin {
  const lineage = traceLineage(ancestors, rootPid, state);
  // Pids from a container or another machine say nothing about this one.
  if (lineage.kind === "outside") return UNKNOWN;
  return lineage.kind === "detached" ? { kind: "nested" } : lineage;
}

/** A report can come before its process was noticed, or from one that has replaced it. */
function needsLook(agent: TrackedAgent, event: ReportEvent, chain: readonly Ancestor[]): boolean {
  const { run, job, sources } = agent.state;
  const last = agent.processWatch?.last;
  if (!event.known || !last) return false;
  const stranger = chain.length > 0 && !chain.some(({ pid }) => pid === run?.pid);
  if (event.type === "conversation" || stranger || (!run && job && opensRun(agent, event)))
    return true;
  const expected = run?.agent === event.agent && !sources.get(event.source)?.ended;
  const fresh = last.output < last.look && (expected || !run) ? "expected" : "surprising";
  return agent.clock.now() - last.look > FRESH_MS[fresh];
}

/** Whether this may be the first that the agent says of itself or of its conversation. */
function opensRun({ state }: TrackedAgent, { type, source, agent, known }: ReportEvent): boolean {
  if (!known || source !== officialSource(agent) || type === "release") return false;
  return !state.run || (type === "conversation" && !state.confirmed);
}
