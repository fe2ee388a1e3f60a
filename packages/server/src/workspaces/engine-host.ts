import type { Services } from "../services.js";
import { publishPane } from "../subscribers/client-events.js";
import { labelForDirectory } from "../support/directories.js";
import type { EngineHost, PaneExit } from "../terminals/engine.js";
import type { Pane } from "../tracking/tracked-agent.js";
import { noteAgentNames } from "../tracking/typing.js";
import { paneEnvironment } from "./environment.js";
import { announcePane, noteFocus, recordLayout, removePane, watchPane } from "./lifecycle.js";

/** A resume that ends sooner than this, even without an error, did not open the conversation. */
const SHORTEST_RESUME_MS = 2000;
/** An agent may name its session and only then find that it cannot open it. */
const RESUME_PROBATION_MS = 10_000;
const STALLED =
  "The process that holds the terminals (nagi-terminals) does not answer, so every pane stands still. If that lasts, run: nagi server restart";

/** The server's answers to what happens in the engine. */
export function createEngineHost(services: Services, lost: (reason: string) => void): EngineHost {
  const { registry } = services;
  let viewed: readonly string[] = [];

  return {
    claim: ({ workspaceId, cwd }) => {
      const workspace =
        registry.workspaces.get(workspaceId ?? "") ?? registry.addWorkspace(labelForDirectory(cwd));
      const pane = registry.addPane(workspace, cwd);
      services.saver.sessionChanged();
      return { paneId: pane.id, workspaceId: workspace.id, env: paneEnvironment(services, pane) };
    },
    created: ({ paneId, pid }) => {
      const pane = registry.panes.get(paneId);
      if (!pane) return;
      watchPane(services, pane, pid);
      announcePane(services, pane);
      void recordLayout(services, pane.workspace);
    },
    output: (paneId) => {
      registry.panes.get(paneId)?.watcher?.output();
    },
    commandEnded: (paneId, status) => {
      const pane = registry.panes.get(paneId);
      pane
        ?.inTurn(() => endCommand(services, pane, status))
        .catch((error: unknown) => services.log.error(`following pane ${paneId}`, error));
    },
    exited: (paneId, exit) => {
      const pane = registry.panes.get(paneId);
      if (pane) endPane(services, pane, exit);
    },
    focused: (paneId) => {
      const pane = registry.panes.get(paneId);
      if (pane) noteFocus(services, pane);
    },
    viewed: (paneIds) => {
      for (const id of new Set([...viewed, ...paneIds])) {
        registry.panes.get(id)?.dispatch({ type: "viewed", viewed: paneIds.includes(id) });
      }
      viewed = paneIds;
    },
    layoutChanged: (workspaceId) => {
      const workspace = registry.workspaces.get(workspaceId);
      if (workspace) void recordLayout(services, workspace);
    },
    stalled: (stalled) => {
      if (stalled) services.log.warn("engine:stalled", STALLED);
      else services.log.withdraw("engine:stalled");
    },
    lost,
  };
}

async function endCommand(services: Services, pane: Pane, status: number): Promise<void> {
  const { resumeAt } = pane;
  // An agent that fails at once is gone before any look finds it.
  if (pane.started?.agent ?? pane.started?.cover) noteAgentNames(services, pane);
  pane.started = undefined;
  services.saver.liveChanged();
  pane.resumeAt = undefined;
  await pane.watcher?.look();
  if (resumeAt === undefined) return;

  const lasted = performance.now() - resumeAt;
  const opened = pane.state.resumeConfirmed;
  const failed =
    status === 0 ? !opened && lasted < SHORTEST_RESUME_MS : !opened || lasted < RESUME_PROBATION_MS;
  pane.dispatch({ type: "resume-ended", failed });
  if (!failed) return;
  pane.resumeFault = `its resume command ended with status ${status}`;
  services.log.info(`Pane ${pane.id} was not resumed: ${pane.resumeFault}.`);
  publishPane(services, pane);
}

function endPane(services: Services, pane: Pane, { reason, status }: PaneExit): void {
  const { session, run } = pane.state;
  // At shutdown panes may die before the server hears of it, and must come back all the same.
  const deliberate = reason === "closed" || (status === 0 && !(session && run));
  if (!deliberate) services.saver.keepAwhile(pane);
  if (run) pane.dispatch({ type: "exit" });
  if (reason === "exited") {
    services.events.emit(pane.id, () => ({
      event: "pane_exited",
      data: { type: "pane_exited", pane_id: pane.id, workspace_id: pane.workspace.id },
    }));
  }
  removePane(services, pane);
}
