import { endLeftovers } from "../conversations/leftovers.js";
import type { LivePane } from "../conversations/live-file.js";
import { type ResumePlan, ResumePlanner } from "../conversations/resume-plan.js";
import type { SavedSession } from "../conversations/session-format.js";
import { sameSession } from "../model/conversation.js";
import { INITIAL_STATE, type Session } from "../model/tracked-state.js";
import type { Services } from "../services.js";
import { labelForDirectory, usableDirectory } from "../support/directories.js";
import { plainText } from "../support/plain-text.js";
import { messageOf, ServerError } from "../support/server-error.js";
import type { EnginePane } from "../terminals/engine.js";
import { EngineError } from "../terminals/engine-error.js";
import { reviewLaunch } from "../tracking/launch-reader.js";
import type { Pane } from "../tracking/tracked-agent.js";
import { type StartOptions, startPane, watchPane } from "./lifecycle.js";

/** Agents are heavy at start, so each waits this long after the one before. */
const STAGGER_MS = 300;
const MAX_NOTICE_LENGTH = 1000;

export interface RestoreInput {
  saved: SavedSession;
  live: readonly LivePane[];
  /** The panes that the engine found running. */
  survivors: readonly EnginePane[];
  /** Applies what hooks reported while no server ran. */
  catchUp(): Promise<void>;
}

/** Fills an empty registry: panes that survived are adopted, and the others started anew. */
export async function restore(services: Services, input: RestoreInput): Promise<void> {
  const { registry, engine } = services;
  const { saved, live, survivors } = input;
  services.log.withdraw("restore:");
  register(services, saved);
  const liveById = new Map(live.map((each) => [each.id, each]));
  for (const survivor of survivors) {
    const known = liveById.get(survivor.paneId);
    adopt(services, survivor, known?.pid === survivor.pid ? known : undefined);
  }

  const missing = [...registry.panes.values()].filter((pane) => pane.pid === 0);
  await endLeftovers(
    services,
    live.filter(({ id }) => !survivors.some(({ paneId }) => paneId === id)),
    missing.filter((pane) => pane.state.session).map((pane) => pane.id),
  );

  // An agent that has died since may have changed its session first, and that is the one to resume.
  for (const pane of missing) recall(pane, liveById.get(pane.id));
  await input.catchUp();
  for (const pane of missing) {
    const { session } = pane.state;
    pane.state = INITIAL_STATE;
    pane.statusSince = Date.now();
    if (session) pane.dispatch({ type: "restore", session, resuming: false });
  }

  // Of two panes that hold one conversation, the one that had it open gets it.
  const hadAgent = (pane: Pane): number => Number(liveById.get(pane.id)?.state.run !== undefined);
  const claimants = missing.toSorted((a, b) => hadAgent(b) - hadAgent(a));
  const starts = await planStarts(services, claimants);
  for (const pane of missing) {
    const { delay, ...options } = starts.get(pane) ?? {};
    if (delay !== undefined) pane.resumeAt = performance.now() + delay;
    await startPane(services, pane, options).catch((error: unknown) =>
      setAside(services, pane, error),
    );
  }
  // As saved: by now the registry may hold the arrangement in which the panes were started.
  const rebuilt = new Set(missing.map((pane) => pane.workspace.id));
  for (const { id, layout } of saved.workspaces) {
    if (layout !== undefined && rebuilt.has(id)) await engine.restoreLayout(id, layout);
  }
  const { focusedPane } = registry;
  if (focusedPane && missing.length > 0) {
    // It may have ended already, which the engine reports by itself.
    await engine.focus(focusedPane.id).catch(() => undefined);
  }
}

/** One pane that cannot be opened must not keep the others closed. */
function setAside({ registry, saver, log }: Services, pane: Pane, error: unknown): void {
  const cause = `Cannot restore pane ${pane.id}: ${messageOf(error)}`;
  if (error instanceof EngineError && error.code === "engine_unavailable") {
    const fix = "The saved session is unchanged. Remove the cause and start the server again.";
    throw new ServerError("cannot_start", cause, fix);
  }
  registry.removePane(pane);
  saver.keepForNextStart(pane);
  log.warn(`restore:${pane.id}`, `${cause}. It is kept for the next start.`);
}

function register({ registry }: Services, saved: SavedSession): void {
  registry.nextWorkspace = Math.max(registry.nextWorkspace, saved.next_workspace);
  for (const { id, label, next_pane, active_pane, layout, panes } of saved.workspaces) {
    if (panes.length === 0) continue;
    const workspace = registry.addWorkspace(label ?? id, id);
    workspace.nextPane = next_pane;
    workspace.layout = layout;
    if (id === saved.focused_workspace) registry.focused = workspace;
    for (const { id: paneId, cwd, label, name, agent_names, session } of panes) {
      const pane = Object.assign(registry.addPane(workspace, cwd, paneId), { label, name });
      // The first release saved no such names, but a session shows that an agent ran.
      pane.agentNames = agent_names ?? (session && name !== undefined ? [name] : []);
      if (session) pane.dispatch({ type: "restore", session, resuming: false });
      if (paneId === active_pane) workspace.activePane = pane;
    }
  }
}

function adopt(services: Services, survivor: EnginePane, live: LivePane | undefined): void {
  const { registry } = services;
  const { paneId, workspaceId, cwd, pid } = survivor;
  const workspace =
    registry.workspaces.get(workspaceId) ??
    registry.addWorkspace(labelForDirectory(cwd), workspaceId);
  const pane = registry.panes.get(paneId) ?? registry.addPane(workspace, cwd, paneId);
  recall(pane, live);
  // Its resume had yet to start, or was still in doubt.
  const { resuming, run, sessionConfirmed } = pane.state;
  if (resuming || (run?.resumed && !sessionConfirmed)) pane.resumeAt = performance.now();
  if (live?.launcher !== undefined) pane.started = { launcher: [live.launcher], env: {} };
  watchPane(services, pane, pid);
  pane.dispatch({ type: "tick" });
  // The first release saved less of a launch, and the agent's processes still show the rest.
  if (run?.launch && run.launch.direnv === undefined) {
    pane.sighted = { pid: run.pid, seen: undefined };
    pane
      .inTurn(() => reviewLaunch(services, pane, run.agent))
      .catch((error: unknown) => services.log.error(`following pane ${paneId}`, error));
  }
}

/** Puts a pane in the state that the last server knew. */
function recall(pane: Pane, live: LivePane | undefined): void {
  if (!live) return;
  const run = live.state.run && { ...live.state.run, since: -Infinity };
  pane.state = { ...pane.state, ...live.state, run, job: run };
  pane.statusSince = Math.min(live.statusSince, Date.now());
}

type Start = StartOptions & { delay?: number };

async function planStarts(services: Services, panes: readonly Pane[]): Promise<Map<Pane, Start>> {
  const { registry, config, env } = services;
  const planner = new ResumePlanner(services);
  const plans = await Promise.all(
    panes.map((pane) => {
      const { session } = pane.state;
      const wanted = session && config.session.resume_agents_on_restore;
      return wanted ? planner.plan(session, pane.cwd) : undefined;
    }),
  );

  const running = registry.listPanes();
  // A server that died in its restore left no record of what it had resumed in them.
  if (panes.length > 0) {
    await Promise.allSettled(running.map((pane) => pane.inTurn(() => pane.watcher?.look())));
  }
  const starts = new Map<Pane, Start>();
  let resumes = 0;
  for (const [index, pane] of panes.entries()) {
    const { session } = pane.state;
    const plan = plans[index];
    const twin = session && running.find((other) => isRunning(other, session));
    const wanted = plan?.cwd ?? pane.cwd;
    pane.cwd = usableDirectory(env, wanted, pane.cwd);

    if (!session || !plan) {
      starts.set(pane, { notice: pane.cwd === wanted ? undefined : notice(`${wanted} is gone.`) });
    } else if (twin) {
      pane.dispatch({ type: "clear" });
      starts.set(pane, { notice: notice(`This pane's conversation is open in ${twin.id}.`) });
    } else {
      starts.set(pane, resumeOrExplain(services, pane, session, plan, resumes * STAGGER_MS));
      if ("fault" in plan) continue;
      resumes++;
      running.push(pane);
    }
  }
  return starts;
}

function isRunning({ state }: Pane, session: Session): boolean {
  const held = state.session;
  const open = state.resuming || state.sessionConfirmed || (state.run ?? state.job) !== undefined;
  return open && held?.agent === session.agent && sameSession(held, session);
}

function resumeOrExplain(
  { log }: Services,
  pane: Pane,
  session: Session,
  plan: ResumePlan,
  delay: number,
): Start {
  const kept = "The session is kept for the next restart.";
  if ("fault" in plan) {
    pane.resumeFault = plan.fault;
    log.info(`Pane ${pane.id} was not resumed: ${plan.fault}.`);
    const why = notice(`Did not resume ${session.agent}: ${plan.fault}. ${kept}`);
    return { notice: [why, ...(plan.advice ?? [])].join("\n") };
  }
  for (const note of plan.notes) log.info(`Resuming pane ${pane.id}. ${note}`);
  pane.dispatch({ type: "restore", session, resuming: true });
  // The pane waits and not the server, so every pane is there at once, even if the server dies.
  const wait = ["/bin/sh", "-c", 'sleep "$1"; shift; exec "$@"', "nagi", String(delay / 1000)];
  return {
    argv: delay > 0 ? [...wait, ...plan.argv] : plan.argv,
    env: plan.env,
    cover: plan.cover,
    delay,
    notice: plan.notes.map(notice).join("\n"),
    // A command that was cut short could lack a flag that restricts the agent.
    failureNotice: `nagi: Could not resume ${session.agent}. ${kept} To try again now: ${plan.typed}`,
  };
}

function notice(text: string): string {
  return `nagi: ${plainText(text, MAX_NOTICE_LENGTH)}`;
}
