import {
  type Ancestor,
  ApiError,
  type Report,
  type Result,
  type SessionReportParams,
  type StateReportParams,
} from "@nagi/protocol";
import type { Origin, ReportEvent } from "../model/events.js";
import { officialSource } from "../model/tracked-state.js";
import type { Services } from "../services.js";
import { plainText } from "../support/plain-text.js";
import { messageOf } from "../support/server-error.js";
import { BareAncestors } from "./bare-ancestors.js";
import { reviewLaunch } from "./launch-reader.js";
import { traceLineage } from "./origin.js";
import { findDaemonClient, panesRunning } from "./shared-daemon.js";
import type { Pane } from "./tracked-agent.js";

type Answer = Result<"pane.report_agent">;

const OK: Answer = { type: "ok" };
const EVENT_TYPES = {
  "pane.report_agent": "state",
  "pane.report_agent_session": "session",
  "pane.release_agent": "release",
} as const;
const MAX_MESSAGE_LENGTH = 200;
const NO_PANE_FITS = "it comes from a shared daemon, and no single pane fits it";
/** How old a look at the foreground may be, when the report agrees with it and when it does not. */
const FRESH_MS = { expected: 1000, surprising: 20 };

interface Delivery {
  method: Report["method"];
  event: ReportEvent;
  ancestors: readonly Ancestor[];
}

/** Takes reports from the socket and the drop folder to the pane that they are about. */
export class ReportIntake {
  readonly #services: Services;
  readonly #bareAncestors: BareAncestors;
  /** Keeps a daemon's reports in order while each waits to learn its pane. */
  #daemonQueue: Promise<unknown> = Promise.resolve();

  constructor(services: Services) {
    this.#services = services;
    this.#bareAncestors = new BareAncestors(services.inspector);
  }

  /**
   * Answers once any new session is on disk. Most reports need no waiting, and get no promise.
   * @param cwd The agent's directory, where its event named one.
   */
  receive(report: Report, cwd?: string): Answer | Promise<Answer> {
    const { registry, catalog, log } = this.#services;
    const event = this.#toEvent(report, cwd);
    const { pane_id: paneId, ancestors = [] } = report.params;
    const args = "agent_args" in report.params ? report.params.agent_args : undefined;
    const delivery: Delivery = { method: report.method, event, ancestors };
    const viaDaemon =
      ancestors.length > 0 &&
      event.source === officialSource(event.agent) &&
      catalog.find(event.agent)?.adapter.process.sharedDaemon;
    // A daemon outlives the pane that started it.
    if (viaDaemon && !registry.panes.has(paneId)) return this.#route(delivery, undefined);

    const pane = registry.pane(paneId);
    const chain = this.#bareAncestors.known(pane, ancestors);
    delivery.ancestors = chain ?? ancestors;
    if (chain && !viaDaemon && !pane.busy && !needsLook(pane, delivery)) {
      return this.#answer(this.#apply(pane, delivery), event);
    }
    const applied = pane.inTurn(async () => {
      delivery.ancestors = chain ?? (await this.#bareAncestors.lookUp(pane, ancestors));
      // A report counts even if the system does not say in time what runs in its pane.
      const failed = (error: unknown): void =>
        log.info(`Cannot look at pane ${paneId}: ${messageOf(error)}.`);
      const routine = event.type !== "session" && pane.state.run?.agent === event.agent;
      if (needsLook(pane, delivery)) await pane.watcher?.look(routine).catch(failed);
      const isOwn = opensRun(pane, event) && originOf(pane, delivery).kind !== "nested";
      if (isOwn) await reviewLaunch(this.#services, pane, event.agent, args).catch(failed);
      const routed = viaDaemon && this.#isFromDaemon(pane, delivery);
      return routed ? undefined : this.#apply(pane, delivery);
    });
    return applied.then((answer) =>
      answer ? this.#answer(answer, event) : this.#route(delivery, pane),
    );
  }

  /** Resolves once the shared daemons' reports so far have found their panes, or none. */
  async routed(): Promise<void> {
    await this.#daemonQueue;
  }

  #toEvent(report: Report, cwd: string | undefined): ReportEvent {
    const { params } = report;
    const label = plainText(params.agent);
    if (label === "") throw new ApiError("invalid_agent", "agent must not be blank");
    const known = this.#services.catalog.find(label)?.known;
    // One shape for all three kinds, which V8 reads faster. A field that a kind lacks is undefined.
    const { state, message, session_start_source, agent_session_id, agent_session_path } =
      params as Partial<StateReportParams & SessionReportParams>;
    return {
      type: EVENT_TYPES[report.method],
      source: plainText(params.source),
      agent: known?.id ?? label,
      known,
      seq: params.seq === undefined ? undefined : BigInt(params.seq),
      origin: UNKNOWN,
      sessionId: agent_session_id,
      sessionPath: agent_session_path,
      cwd,
      state,
      message: (message && plainText(message, MAX_MESSAGE_LENGTH, " ")) || undefined,
      startSource: session_start_source,
    } as ReportEvent;
  }

  #isFromDaemon(pane: Pane, { event, ancestors }: Delivery): boolean {
    const { registry, catalog } = this.#services;
    const { kind } = traceLineage(ancestors, pane.pid, pane.state);
    if (kind !== "outside") return kind === "detached";
    // With no sign of the agent anywhere, this is a relay, and its pane id is all there is.
    const executables = catalog.find(event.agent)?.adapter.process.executables ?? [];
    const named = ancestors.some(({ name }) => executables.some((other) => other === name));
    return named || panesRunning(registry, event.agent).length > 0;
  }

  async #route(delivery: Delivery, claimed: Pane | undefined): Promise<Answer> {
    const arrivedAt = performance.now();
    const routed = this.#daemonQueue.then(async () => {
      const pane = await findDaemonClient(this.#services.registry, delivery.event, arrivedAt);
      if (!pane) return ignore(claimed, delivery, NO_PANE_FITS);
      if (pane.watcher) pane.watcher.turnBeganAt = -Infinity;
      return this.#apply(pane, delivery, { kind: "root" });
    });
    this.#daemonQueue = routed.catch(() => undefined);
    return this.#answer(await routed, delivery.event);
  }

  #apply(pane: Pane, delivery: Delivery, origin = originOf(pane, delivery)): Answer {
    const { event } = delivery;
    event.origin = origin;
    // The process knows where it must be restarted. An event's directory follows the agent's `cd`.
    event.cwd = (pane.state.job && pane.foregroundCwd) ?? event.cwd;
    const reason = pane.dispatch(event);
    return reason === undefined ? OK : ignore(pane, delivery, reason);
  }

  #answer(answer: Answer, { sessionId, sessionPath }: ReportEvent): Answer | Promise<Answer> {
    const { saver } = this.#services;
    if (!saver.unsaved || (sessionId === undefined && sessionPath === undefined)) return answer;
    return saver.saved().then((fault) => {
      if (fault !== undefined) throw new ApiError("internal_error", fault);
      return answer;
    });
  }
}

const UNKNOWN: Origin = { kind: "unknown" };

function originOf(pane: Pane, { ancestors }: Delivery): Origin {
  const lineage = traceLineage(ancestors, pane.pid, pane.state);
  // Pids from a container or another machine say nothing about this one.
  if (lineage.kind === "outside") return UNKNOWN;
  return lineage.kind === "detached" ? { kind: "nested" } : lineage;
}

/** A report can come before its process was noticed, or from one that has replaced it. */
function needsLook(pane: Pane, { event, ancestors }: Delivery): boolean {
  const { state, watcher } = pane;
  if (!event.known || !watcher) return false;
  const { run } = state;
  const stranger = ancestors.length > 0 && !ancestors.some(({ pid }) => pid === run?.pid);
  if (event.type === "session" || stranger || (!run && state.job && opensRun(pane, event)))
    return true;
  const expected = run?.agent === event.agent && !state.sources.get(event.source)?.ended;
  const quiet = watcher.lastOutputAt < watcher.lastLookAt;
  const fresh = quiet && (expected || !run) ? FRESH_MS.expected : FRESH_MS.surprising;
  return performance.now() - watcher.lastLookAt > fresh;
}

/** Whether this may be the first that the pane's agent says of itself or of its session. */
function opensRun({ state }: Pane, { type, source, agent, known }: ReportEvent): boolean {
  if (!known || source !== officialSource(agent) || type === "release") return false;
  return !state.run || (type === "session" && !state.sessionConfirmed);
}

function ignore(pane: Pane | undefined, { method, event }: Delivery, reason: string): Answer {
  const state = event.type === "state" ? event.state : undefined;
  pane?.noteIgnored({ method, source: event.source, agent: event.agent, state, reason });
  return { type: "ok", ignored: reason };
}
