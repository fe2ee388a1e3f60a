import type { ServerInfo } from "@nagi/protocol";
import { endLeftovers } from "../conversations/leftovers.js";
import { knownState, type LivePane } from "../conversations/live-file.js";
import { resumeEnvironments } from "../conversations/resume-environments.js";
import { type ResumePlan, ResumePlanner } from "../conversations/resume-plan.js";
import type { SavedSession } from "../conversations/session-format.js";
import { sameConversation } from "../model/conversation.js";
import { isBusy } from "../model/status.js";
import { afterEnd, type ToDo, toDoOf } from "../model/to-do.js";
import type { Conversation } from "../model/tracked-state.js";
import type { Log } from "../support/log.js";
import { usableDirectory } from "../support/paths.js";
import { messageOf, ServerError } from "../support/server-error.js";
import type { EnginePane } from "../terminals/engine.js";
import { EngineError } from "../terminals/engine-error.js";
import type { Knowledge } from "../tracking/senses.js";
import type { Pane } from "./pane.js";
import type { Panes, StartOptions } from "./panes.js";
import type { Registry } from "./registry.js";
import { KEPT, notice, resumeOptions } from "./reopen.js";

/** Agents are heavy at start, so each waits this long after the one before. */
const STAGGER_MS = 300;

export interface RestoreInput {
  saved: SavedSession;
  live: readonly LivePane[];
  /** The panes that the engine found running. */
  survivors: readonly EnginePane[];
  socketPath: string;
  /** Applies what hooks reported while no server ran. */
  catchUp(): Promise<void>;
  /** Tells the history of a conversation that a pane has, before its terminal runs. */
  record(pane: Pane): void;
  /** Where another session runs a conversation, as the end of a sentence. */
  elsewhere(conversation: Conversation): Promise<string | undefined>;
}

export type Restored = NonNullable<ServerInfo["restored"]>;

/** Fills an empty registry: panes that survived are adopted, and the others started anew. */
export async function restore(
  panes: Panes,
  knowledge: Knowledge,
  input: RestoreInput,
): Promise<Restored> {
  const { registry, inspector } = panes;
  const { log } = knowledge;
  const { saved, live, survivors, socketPath } = input;
  log.withdraw("restore:");
  register(registry, saved);
  for (const pane of registry.panes.values()) input.record(pane);
  const liveById = new Map(live.map((each) => [each.id, each]));
  const savedById = new Map(
    saved.workspaces.flatMap(({ panes }) => panes).map((each) => [each.id, each]),
  );
  for (const survivor of survivors) {
    const known = liveById.get(survivor.paneId);
    const toDo = savedById.get(survivor.paneId) ?? {};
    adopt(panes, log, survivor, known?.pid === survivor.pid ? known : undefined, toDo);
  }

  const missing = [...registry.panes.values()].filter(({ agent }) => agent.rootPid === 0);
  await endLeftovers(
    { inspector, log, socketPath },
    live.filter(({ id }) => !survivors.some(({ paneId }) => paneId === id)),
    missing.filter(({ agent }) => agent.state.conversation).map(({ id }) => id),
  );

  // An agent may have changed its conversation before it died, and the last is the one to resume.
  for (const pane of missing) recall(pane, liveById.get(pane.id));
  await input.catchUp();
  for (const pane of missing) {
    recall(pane, undefined);
    const { conversation } = pane.agent.state;
    const { session: last, ...toDo } = savedById.get(pane.id) ?? {};
    if (conversation && last && sameConversation(last, conversation))
      pane.agent.dispatch({ type: "restore", conversation, resuming: false, ...afterEnd(toDo) });
  }

  // Of two panes that hold one conversation, the one that had it open gets it.
  const hadAgent = (pane: Pane): number => Number(liveById.get(pane.id)?.state.run !== undefined);
  const claimants = missing.toSorted((a, b) => hadAgent(b) - hadAgent(a));
  const starts = await planStarts(panes, knowledge, input, claimants);
  for (const pane of missing) {
    const { delay, interrupted: _, ...options } = starts.get(pane) ?? {};
    if (delay !== undefined) pane.agent.note({ resumeAt: pane.agent.clock.now() + delay });
    await panes
      .start(pane, options)
      .catch((error: unknown) => setAside(registry, log, pane, error));
  }
  // As saved: by now the registry may hold the arrangement in which the panes were started.
  const rebuilt = new Set(missing.map((pane) => pane.workspace.id));
  const engine = panes.engine();
  for (const { id, layout } of saved.workspaces) {
    if (layout !== undefined && rebuilt.has(id)) await engine.restoreLayout?.(id, layout);
  }
  const focused = registry.focused?.activePane;
  // It may have ended already, which the engine reports by itself.
  if (focused && missing.length > 0) await engine.focus(focused.id).catch(() => undefined);

  const started = missing.filter((pane) => registry.has(pane));
  const resumed = started.filter((pane) => starts.get(pane)?.argv);
  const held = started.filter(
    (pane) => !resumed.includes(pane) && pane.agent.state.facts.resumeFault,
  );
  const interrupted = resumed.filter((pane) => starts.get(pane)?.interrupted);
  return { resumed: resumed.length, interrupted: interrupted.length, held: held.length };
}

/** One pane that cannot be opened must not keep the others closed. */
function setAside(registry: Registry, log: Log, pane: Pane, error: unknown): void {
  const cause = `Cannot restore pane ${pane.id}: ${messageOf(error)}`;
  if (error instanceof EngineError && error.code === "engine_unavailable") {
    const fix = "The saved session is unchanged. Remove the cause and start the server again.";
    throw new ServerError("cannot_start", cause, fix);
  }
  registry.drop(pane, "until-next-start");
  log.warn(`restore:${pane.id}`, `${cause}. It is kept for the next start.`);
}

function register(registry: Registry, saved: SavedSession): void {
  registry.countFrom(saved.next_workspace);
  for (const { id, label, next_pane: nextPane, active_pane, layout, panes } of saved.workspaces) {
    if (panes.length === 0) continue;
    const focused = id === saved.focused_workspace;
    const workspace = registry.addWorkspace(label ?? id, id, { nextPane, layout, focused });
    for (const { cwd, agent_names, session: conversation, unread, turn, ...names } of panes) {
      // The first release saved no such names, but a conversation shows that an agent ran.
      const agentNames = agent_names ?? (conversation && names.name ? [names.name] : []);
      const active = names.id === active_pane;
      const { agent } = registry.addPane(workspace, cwd, { ...names, agentNames }, active);
      if (conversation)
        agent.dispatch({
          type: "restore",
          conversation,
          resuming: false,
          ...afterEnd({ unread, turn }),
        });
    }
  }
}

function adopt(
  panes: Panes,
  log: Log,
  survivor: EnginePane,
  live: LivePane | undefined,
  toDo: ToDo,
): void {
  const { registry } = panes;
  const { paneId: id, workspaceId, cwd, pid } = survivor;
  const workspace = registry.workspaceFor(cwd, workspaceId);
  const pane = registry.panes.get(id) ?? registry.addPane(workspace, cwd, { id });
  const { agent } = pane;
  recall(pane, live, toDo);
  const { resuming, run, confirmed } = agent.state;
  panes.watch(pane, pid);
  // The first release saved less of a launch, and the agent's processes still show the rest.
  const incomplete = run?.launch && run.launch.direnv === undefined;
  agent.note({
    // Its resume had yet to start, or was still in doubt.
    resumeAt: resuming || (run?.resumed && !confirmed) ? agent.clock.now() : undefined,
    started: live?.launcher === undefined ? undefined : { launcher: [live.launcher], env: {} },
    sighted: incomplete ? { pid: run.pid, seen: undefined } : undefined,
  });
  if (!incomplete) return;
  const reviewed = agent.inTurn(() => agent.processWatch?.reviewLaunch(run.agent));
  reviewed.catch((error: unknown) => log.error(`following pane ${id}`, error));
}

/** Puts an agent in the state that the last server knew, or with none in that of an empty pane. */
function recall({ agent }: Pane, live: LivePane | undefined, { unread, turn }: ToDo = {}): void {
  const known = live ? knownState(live) : {};
  // A turn that has begun since the last save has settled both.
  if (!isBusy(known.shown?.status ?? "unknown")) {
    if (unread) known.unread = true;
    if (turn === "cut_off") known.turn = { outcome: "interrupted" };
  }
  agent.dispatch({ type: "recall", known });
}

type Start = StartOptions & { delay?: number; interrupted?: boolean };

async function planStarts(
  { registry, environments }: Panes,
  { settings, env, log }: Knowledge,
  { elsewhere }: RestoreInput,
  panes: readonly Pane[],
): Promise<Map<Pane, Start>> {
  const shellEnvironments = resumeEnvironments(environments.inherited(), log);
  const planner = new ResumePlanner(settings, shellEnvironments, log);
  const plans = await Promise.all(
    panes.map(({ agent: { state } }) => {
      const wanted = settings.config.session.resume_agents_on_restore && state.conversation;
      return wanted ? planner.plan(wanted, state.facts.cwd) : undefined;
    }),
  );

  const running = registry.listPanes();
  // A server that died in its restore left no record of what it had resumed in them.
  if (panes.length > 0) await Promise.allSettled(running.map(({ agent }) => agent.refresh()));
  const starts = new Map<Pane, Start>();
  let resumes = 0;
  for (const [index, pane] of panes.entries()) {
    const { conversation, facts } = pane.agent.state;
    const plan = plans[index];
    const twin =
      conversation &&
      (running.find((other) => isRunning(other, conversation))?.id ??
        (await elsewhere(conversation)));
    const wanted = plan?.cwd ?? facts.cwd;
    const cwd = usableDirectory(env, wanted, facts.cwd);
    pane.agent.note({ cwd });

    if (!conversation || !plan) {
      starts.set(pane, { notice: cwd === wanted ? undefined : notice(`${wanted} is gone.`) });
    } else if (twin) {
      pane.agent.dispatch({ type: "clear" });
      starts.set(pane, { notice: notice(`This pane's conversation is open in ${twin}.`) });
    } else {
      starts.set(pane, resumeOrExplain(log, pane, conversation, plan, resumes * STAGGER_MS));
      if ("fault" in plan) continue;
      resumes++;
      running.push(pane);
    }
  }
  return starts;
}

function isRunning({ agent: { state } }: Pane, conversation: Conversation): boolean {
  const held = state.conversation;
  const open = state.resuming || state.confirmed || (state.run ?? state.job) !== undefined;
  return open && held?.agent === conversation.agent && sameConversation(held, conversation);
}

function resumeOrExplain(
  log: Log,
  { id, agent }: Pane,
  conversation: Conversation,
  plan: ResumePlan,
  delay: number,
): Start {
  if ("fault" in plan) {
    agent.note({ resumeFault: plan.fault });
    log.info(`Pane ${id} was not resumed: ${plan.fault}.`);
    const why = notice(`Did not resume ${conversation.agent}: ${plan.fault}. ${KEPT}`);
    return { notice: [why, ...(plan.hold?.advice ?? [])].join("\n") };
  }
  for (const note of plan.notes) log.info(`Resuming pane ${id}. ${note}`);
  const toDo = afterEnd(toDoOf(agent.state));
  agent.dispatch({ type: "restore", conversation, resuming: true, ...toDo });
  // The pane waits and not the server, so every pane is there at once, even if the server dies.
  const wait = ["/bin/sh", "-c", 'sleep "$1"; shift; exec "$@"', "nagi", String(delay / 1000)];
  const argv = delay > 0 ? [...wait, ...plan.argv] : plan.argv;
  return { ...resumeOptions(conversation, plan), argv, delay, interrupted: toDo.interrupted };
}
