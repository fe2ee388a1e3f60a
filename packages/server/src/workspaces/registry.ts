import { ApiError, formatPaneId, formatTabId, formatWorkspaceId, parseId } from "@nagi/protocol";
import { rollUp } from "../model/status.js";
import type { Status } from "../model/tracked-state.js";
import { Feed } from "../support/feed.js";
import { labelForDirectory } from "../support/paths.js";
import { plainText } from "../support/plain-text.js";
import type { TrackedAgent } from "../tracking/tracked-agent.js";
import type { TrackedChange, Tracker } from "../tracking/tracker.js";
import type { Keep, Pane, TerminalNews, Workspace, WorkspaceChange } from "./pane.js";

/** Panes and workspaces are read-only to all but this file. */
const edit = <Value extends Pane | Workspace>(value: Value, fields: Partial<Value>): Value =>
  Object.assign(value, fields);

/** The workspaces and panes that exist, with their ids and the focus. It publishes each change. */
export class Registry {
  readonly changes = new Feed<WorkspaceChange>();
  readonly #workspaces = new Map<string, Workspace>();
  readonly #panes = new Map<string, Pane>();
  readonly #guests = new Map<string, Pane>();
  /** The status of each workspace as last published. */
  readonly #published = new WeakMap<Workspace, Status>();
  #nextWorkspace = 1;
  #focused: Workspace | undefined;

  constructor(private readonly tracker: Tracker) {}

  get workspaces(): Workspace[] {
    return [...this.#workspaces.values()];
  }

  get panes(): ReadonlyMap<string, Pane> {
    return this.#panes;
  }

  /** The agents outside Nagi's panes. Each has a workspace that is in no list. */
  get guests(): ReadonlyMap<string, Pane> {
    return this.#guests;
  }

  get nextWorkspace(): number {
    return this.#nextWorkspace;
  }

  get focused(): Workspace | undefined {
    return this.#focused;
  }

  /** The panes whose terminals run, by workspace. */
  listPanes(workspaces = this.workspaces): Pane[] {
    return workspaces.flatMap(({ panes }) => panes).filter(({ agent }) => agent.rootPid !== 0);
  }

  /** Those, and then the guests. */
  listRows(): Pane[] {
    return [...this.listPanes(), ...this.#guests.values()];
  }

  has(pane: Pane): boolean {
    return this.findRow(pane.id) === pane;
  }

  findRow(id: string): Pane | undefined {
    return this.#panes.get(id) ?? this.#guests.get(id);
  }

  /** A pane or a guest. */
  row(id: string): Pane {
    const pane = this.findRow(id);
    if (pane) return pane;
    // `HOST/ID` comes this far only for what is not passed on to a host.
    const where = id.includes("/") ? " on this machine, and no host was asked" : "";
    throw new ApiError("pane_not_found", `pane ${plainText(id)} not found${where}`);
  }

  /** A pane of Nagi's own. */
  pane(id: string): Pane {
    const pane = this.row(id);
    if (!pane.guest) return pane;
    const message = `${id} runs outside Nagi's panes, and Nagi never closes, splits, resizes or restarts such an agent`;
    throw new ApiError("agent_out_of_reach", message);
  }

  findWorkspace(id = ""): Workspace | undefined {
    return this.#workspaces.get(id);
  }

  /** The workspace with this id, or the only one with this number or label. */
  workspace(target: string): Workspace {
    // The id of a closed workspace must not come to mean another.
    const isId = this.#workspaces.has(target) || parseId(target) !== undefined;
    const [workspace, ...others] = this.workspaces.filter(({ id, label }, index) =>
      isId ? id === target : label === target || `${index + 1}` === target,
    );
    const shown = plainText(target);
    if (!workspace) throw new ApiError("workspace_not_found", `workspace ${shown} not found`);
    if (others.length === 0) return workspace;
    const ids = [workspace, ...others].map(({ id }) => id).join(", ");
    const message = `${shown} fits several workspaces; name one of ${ids}`;
    throw new ApiError("workspace_target_ambiguous", message);
  }

  /** Keeps the ids below `next` from being given out again. */
  countFrom(next: number): void {
    this.#nextWorkspace = Math.max(this.#nextWorkspace, next);
  }

  addWorkspace(
    label: string,
    id = formatWorkspaceId(this.#nextWorkspace),
    { focused, nextPane = 1, layout }: Partial<Workspace> = {},
  ): Workspace {
    const registry = this;
    const workspace: Workspace = {
      id,
      tabId: formatTabId(id, 1),
      label,
      nextPane,
      layout,
      panes: [],
      get status(): Status {
        return rollUp(workspace.panes.map(({ agent }) => agent.state.shown.status));
      },
      get focused(): boolean {
        return registry.focused === workspace;
      },
      get number(): number {
        return registry.workspaces.indexOf(workspace) + 1;
      },
    };
    this.countFrom((parseId(id)?.workspace ?? 0) + 1);
    this.#workspaces.set(id, workspace);
    if (focused || !this.#focused) this.#focused = workspace;
    return workspace;
  }

  /** The workspace with this id, or else a new one that is named after a directory. */
  workspaceFor(cwd: string, id?: string): Workspace {
    return this.findWorkspace(id) ?? this.addWorkspace(labelForDirectory(cwd), id);
  }

  /** Gives a pane its id. Clients hear of it once it is opened and announced. */
  addPane(workspace: Workspace, cwd: string, fields: Partial<Pane> = {}, active = false): Pane {
    const { id = formatPaneId(workspace.id, workspace.nextPane) } = fields;
    const agent = this.tracker.add(id, cwd);
    const pane = { agentNames: [], revision: 0, ...fields, id, workspace, agent };
    this.#panes.set(id, pane);
    edit(workspace, {
      panes: [...workspace.panes, pane],
      nextPane: Math.max(workspace.nextPane, (parseId(id)?.pane ?? 0) + 1),
      activePane: active ? pane : (workspace.activePane ?? pane),
    });
    return pane;
  }

  /** Adds the row of an agent outside Nagi's panes. Its one id stands for its workspace and tab too. */
  addGuest(agent: TrackedAgent, label: string, fields: Pick<Pane, "guest" | "label">): Pane {
    const { id } = agent;
    const alone = { nextPane: 1, panes: [], status: "unknown", focused: false, number: 0 } as const;
    const workspace = { id, tabId: id, label, ...alone };
    const pane = { agentNames: [], revision: 0, ...fields, id, workspace, agent };
    this.#guests.set(id, pane);
    return pane;
  }

  announceGuest(pane: Pane): void {
    this.changes.publish({ type: "pane_created", pane });
  }

  /** @param left Whether its agent has ended, as opposed to being no longer watched. */
  closeGuest(pane: Pane, left: boolean): void {
    this.tracker.remove(pane.agent);
    this.#guests.delete(pane.id);
    if (left) this.changes.publish({ type: "pane_exited", pane });
    this.changes.publish({ type: "pane_closed", pane, keep: left ? "awhile" : undefined });
  }

  /** Says what has become of a pane's terminal. */
  publishTerminal(pane: Pane, what: TerminalNews): void {
    if (what === "opened") this.#published.set(pane.workspace, pane.workspace.status);
    this.changes.publish({ type: `pane_${what}`, pane });
  }

  announce(pane: Pane): void {
    const { workspace } = pane;
    if (workspace.panes.length > 1) this.updateWorkspace(workspace);
    else this.changes.publish({ type: "workspace_created", workspace });
    this.changes.publish({ type: "pane_created", pane });
  }

  /** Takes out a pane without a word to clients. The last pane takes its workspace along. */
  drop(pane: Pane, keep?: Keep): void {
    this.#remove(pane);
    this.changes.publish({ type: "pane_dropped", pane, keep });
  }

  close(pane: Pane, keep?: Keep): void {
    const { workspace } = pane;
    const hadFocus = this.#focused?.activePane === pane;
    this.#remove(pane);
    this.changes.publish({ type: "pane_closed", pane, keep });
    if (workspace.panes.length > 0) this.updateWorkspace(workspace);
    else this.changes.publish({ type: "workspace_closed", workspace });
    if (hadFocus) this.#announceFocus();
  }

  /** Records that a pane has the focus. Whoever moved it there has seen that its agent is done. */
  focus(pane: Pane): void {
    const previous = this.#focused?.activePane;
    this.#focused = edit(pane.workspace, { activePane: pane });
    if (!pane.agent.state.viewed) {
      for (const viewed of [true, false]) pane.agent.dispatch({ type: "viewed", viewed });
    }
    if (previous === pane) return;
    if (previous) this.updatePane(previous);
    if (previous && previous.workspace !== pane.workspace) {
      this.updateWorkspace(previous.workspace);
      this.updateWorkspace(pane.workspace);
    }
    this.#announceFocus();
  }

  /** Publishes that something which clients see of the pane has changed. */
  updatePane(pane: Pane): void {
    edit(pane, { revision: pane.revision + 1 });
    this.changes.publish({ type: "pane_updated", pane });
  }

  /** Publishes nothing, since a start that fails gives the name back. Call `updatePane` after. */
  setName(pane: Pane, name: string | undefined): void {
    edit(pane, { name });
  }

  renamePane(pane: Pane, label: string | undefined): void {
    // A label that is given to a shell means the shell.
    edit(pane, { label, agentNames: pane.agentNames.filter((name) => name === pane.name) });
    if (pane.agent.state.run) this.noteAgentNames(pane);
    this.updatePane(pane);
    this.changes.publish({ type: "rearranged" });
  }

  /** Records that a known agent runs under the pane's present name and label. */
  noteAgentNames(pane: Pane): void {
    const agentNames = [pane.name, pane.label].filter((name) => name !== undefined);
    if (agentNames.every((name) => pane.agentNames.includes(name))) return;
    edit(pane, { agentNames });
    this.changes.publish({ type: "rearranged" });
  }

  updateWorkspace(workspace: Workspace, label = workspace.label): void {
    if (label !== workspace.label) this.changes.publish({ type: "rearranged" });
    this.#published.set(workspace, edit(workspace, { label }).status);
    this.changes.publish({ type: "workspace_updated", workspace });
  }

  setLayout(workspace: Workspace, layout: string): void {
    edit(workspace, { layout });
    this.changes.publish({ type: "rearranged" });
  }

  /** Works out what the change of an agent means for its pane and workspace, if it has any. */
  follow({ type, agent }: TrackedChange): void {
    const pane = this.findRow(agent.id);
    if (pane && type === "run" && agent.state.run) this.noteAgentNames(pane);
    if (!pane || type !== "details") return;
    const { workspace } = pane;
    this.updatePane(pane);
    if (!pane.guest && workspace.status !== this.#published.get(workspace))
      this.updateWorkspace(workspace);
  }

  #remove(pane: Pane): void {
    const { workspace } = pane;
    const panes = workspace.panes.filter((other) => other !== pane);
    this.tracker.remove(pane.agent);
    this.#panes.delete(pane.id);
    edit(workspace, { panes, ...(workspace.activePane === pane && { activePane: panes[0] }) });
    if (panes.length === 0) this.#workspaces.delete(workspace.id);
    if (panes.length === 0 && workspace.focused) [this.#focused] = this.workspaces;
  }

  #announceFocus(): void {
    const pane = this.#focused?.activePane;
    if (!pane) return;
    this.updatePane(pane);
    this.changes.publish({ type: "pane_focused", pane }, { type: "rearranged" });
  }
}
