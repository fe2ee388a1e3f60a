import type { Log } from "../support/log.js";
import type { EngineHost, PaneExit } from "../terminals/engine.js";
import type { Pane } from "./pane.js";
import type { Panes } from "./panes.js";

/** A resume that ends sooner than this, even without an error, did not open the conversation. */
const SHORTEST_RESUME_MS = 2000;
/** An agent may name its conversation and only then find that it cannot open it. */
const RESUME_PROBATION_MS = 10_000;
/** The status of an agent that the user quit with one Ctrl+C more than it needed. */
const BY_CTRL_C = 130;
const STALLED =
  "The process that holds the terminals (nagi-terminals) does not answer, so every pane stands still. If that lasts, run: nagi server restart";

/** The server's answers to what happens in the engine. */
export function createEngineHost(panes: Panes, log: Log, lost: EngineHost["lost"]): EngineHost {
  const { registry } = panes;
  let viewed: readonly string[] = [];

  function withPane(id: string, act: (pane: Pane) => void): void {
    const pane = registry.panes.get(id);
    if (pane) act(pane);
  }

  async function endCommand(pane: Pane, status: number): Promise<void> {
    const { agent } = pane;
    const { resumeAt, started } = agent.state.facts;
    // An agent that fails at once is gone before any look finds it.
    if (started?.agent ?? started?.cover) registry.noteAgentNames(pane);
    agent.note({ started: undefined, resumeAt: undefined });
    await agent.processWatch?.look();
    if (resumeAt === undefined) return;

    const lasted = agent.clock.now() - resumeAt;
    const opened = agent.state.resumeConfirmed;
    const failed =
      status === 0 || status === BY_CTRL_C
        ? !opened && lasted < SHORTEST_RESUME_MS
        : !opened || lasted < RESUME_PROBATION_MS;
    agent.dispatch({ type: "resume-ended", failed });
    if (!failed) return;
    const resumeFault = `its resume command ended with status ${status}`;
    log.info(`Pane ${pane.id} was not resumed: ${resumeFault}.`);
    agent.note({ resumeFault });
  }

  function endPane(pane: Pane, { reason, status }: PaneExit): void {
    const { conversation, run } = pane.agent.state;
    // At shutdown panes may die before the server hears of it, and must come back all the same.
    const deliberate = reason === "closed" || (status === 0 && !(conversation && run));
    if (run) pane.agent.dispatch({ type: "exit" });
    if (reason === "exited") registry.publishTerminal(pane, "exited");
    panes.remove(pane, deliberate ? undefined : "awhile");
  }

  return {
    claim: ({ workspaceId, cwd }) => {
      const workspace = registry.findWorkspace(workspaceId) ?? registry.workspaceFor(cwd);
      const pane = registry.addPane(workspace, cwd);
      registry.publishTerminal(pane, "claimed");
      return { paneId: pane.id, workspaceId: workspace.id, env: panes.environments.of(pane) };
    },
    created: ({ paneId, pid }) =>
      withPane(paneId, (pane) => {
        panes.watch(pane, pid);
        registry.announce(pane);
        void panes.recordLayout(pane.workspace);
      }),
    output: (paneId) => registry.panes.get(paneId)?.agent.output(),
    commandEnded: (paneId, status) =>
      withPane(paneId, (pane) => {
        const ended = pane.agent.inTurn(() => endCommand(pane, status));
        ended.catch((error: unknown) => log.error(`following pane ${paneId}`, error));
      }),
    exited: (paneId, exit) => withPane(paneId, (pane) => endPane(pane, exit)),
    focused: (paneId) => withPane(paneId, (pane) => registry.focus(pane)),
    viewed: (paneIds) => {
      for (const id of new Set([...viewed, ...paneIds])) {
        registry.panes.get(id)?.agent.dispatch({ type: "viewed", viewed: paneIds.includes(id) });
      }
      viewed = paneIds;
    },
    layoutChanged: (workspaceId) => {
      const workspace = registry.findWorkspace(workspaceId);
      if (workspace) void panes.recordLayout(workspace);
    },
    stalled: (stalled) =>
      stalled ? log.warn("engine:stalled", STALLED) : log.withdraw("engine:stalled"),
    lost,
  };
}
