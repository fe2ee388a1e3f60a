import { ApiError, formatPaneId, formatTabId, formatWorkspaceId, parseId } from "@nagi/protocol";
import { rollUp } from "../model/status.js";
import type { Status } from "../model/tracked-state.js";
import { plainText } from "../support/plain-text.js";
import { Pane } from "../tracking/tracked-agent.js";

/** A group of panes that are shown together. It has one tab. */
export class Workspace {
  readonly panes = new Set<Pane>();
  nextPane = 1;
  /** The pane that gets the focus when the workspace does. */
  activePane?: Pane;
  /** The engine's own description of how the panes are arranged. */
  layout?: string;
  /** The rollup that clients last heard of. */
  publishedStatus: Status = "unknown";

  constructor(
    readonly id: string,
    public label: string,
  ) {}

  get tabId(): string {
    return formatTabId(this.id, 1);
  }

  get status(): Status {
    return rollUp([...this.panes].map((pane) => pane.state.shown.status));
  }
}

/** The workspaces and panes that exist, and the counters that keep an id from coming twice. */
export class Registry {
  readonly workspaces = new Map<string, Workspace>();
  readonly panes = new Map<string, Pane>();
  nextWorkspace = 1;
  focused?: Workspace;

  get focusedPane(): Pane | undefined {
    return this.focused?.activePane;
  }

  /** The panes that are running, by workspace. */
  listPanes(workspace?: Workspace): Pane[] {
    const workspaces = workspace ? [workspace] : [...this.workspaces.values()];
    return workspaces.flatMap(({ panes }) => [...panes]).filter((pane) => pane.pid !== 0);
  }

  addWorkspace(label: string, id = formatWorkspaceId(this.nextWorkspace)): Workspace {
    const workspace = new Workspace(id, label);
    this.nextWorkspace = Math.max(this.nextWorkspace, (parseId(id)?.workspace ?? 0) + 1);
    this.workspaces.set(id, workspace);
    this.focused ??= workspace;
    return workspace;
  }

  addPane(
    workspace: Workspace,
    cwd: string,
    id = formatPaneId(workspace.id, workspace.nextPane),
  ): Pane {
    const pane = new Pane(id, workspace, cwd);
    workspace.nextPane = Math.max(workspace.nextPane, (parseId(id)?.pane ?? 0) + 1);
    workspace.panes.add(pane);
    workspace.activePane ??= pane;
    this.panes.set(id, pane);
    return pane;
  }

  /** The last pane takes its workspace along. */
  removePane(pane: Pane): void {
    const { workspace } = pane;
    pane.freeze();
    this.panes.delete(pane.id);
    workspace.panes.delete(pane);
    if (workspace.activePane === pane) [workspace.activePane] = workspace.panes;
    if (workspace.panes.size > 0) return;
    this.workspaces.delete(workspace.id);
    if (this.focused === workspace) [this.focused] = this.workspaces.values();
  }

  has(pane: Pane): boolean {
    return this.panes.get(pane.id) === pane;
  }

  pane(id: string): Pane {
    const pane = this.panes.get(id);
    if (!pane) throw new ApiError("pane_not_found", `pane ${plainText(id)} not found`);
    return pane;
  }

  /** What the screen shows before its label. */
  numberOf(workspace: Workspace): number {
    return [...this.workspaces.values()].indexOf(workspace) + 1;
  }

  /** The workspace with this id, or the only one with this number or label. */
  workspace(target: string): Workspace {
    // The id of a closed workspace must not come to mean another.
    const isId = this.workspaces.has(target) || parseId(target) !== undefined;
    const [workspace, ...others] = [...this.workspaces.values()].filter(({ id, label }, index) =>
      isId ? id === target : label === target || `${index + 1}` === target,
    );
    if (!workspace)
      throw new ApiError("workspace_not_found", `workspace ${plainText(target)} not found`);
    if (others.length === 0) return workspace;
    const ids = [workspace, ...others].map(({ id }) => id).join(", ");
    throw new ApiError(
      "workspace_target_ambiguous",
      `${plainText(target)} fits several workspaces; name one of ${ids}`,
    );
  }
}
