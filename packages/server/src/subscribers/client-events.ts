import type { NagiEvent } from "@nagi/protocol";
import type { Settings } from "../config/settings.js";
import type { TrackedChange } from "../tracking/tracker.js";
import type { WorkspaceChange } from "../workspaces/pane.js";
import type { Registry } from "../workspaces/registry.js";
import { describePane, describeStatus, describeWorkspace, idsOf } from "./describe.js";

type Listener = (event: NagiEvent) => void;
type NamedData = Extract<NagiEvent["data"], { type: string }>;

/** Turns changes into the events of the socket API, for clients that subscribe or wait. */
export class ClientEvents {
  /** By pane, so that one who follows a pane costs the others nothing. */
  readonly #listeners = new Map<string | undefined, Set<Listener>>();

  constructor(
    private readonly registry: Registry,
    private readonly settings: Settings,
  ) {}

  /** Without a pane id, the listener gets every event. @returns A function that ends it. */
  listen(paneId: string | undefined, listener: Listener): () => void {
    const listeners = this.#listeners.get(paneId) ?? new Set();
    this.#listeners.set(paneId, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(paneId);
    };
  }

  agentChanged(change: TrackedChange): void {
    const { id, state } = change.agent;
    const pane = this.registry.panes.get(id);
    if (pane && change.type === "identity") {
      this.send({ type: "pane_agent_detected", ...idsOf(pane), agent: state.shown.agent }, id);
    } else if (pane && change.type === "status") {
      this.#emit({ event: "pane.agent_status_changed", data: describeStatus(pane, change.to) }, id);
    }
  }

  workspaceChanged(change: WorkspaceChange): void {
    const { type } = change;
    if (type === "pane_created" || type === "pane_updated") {
      this.send({ type, pane: describePane(change.pane, this.settings) }, change.pane.id);
    } else if (type === "pane_focused" || type === "pane_exited" || type === "pane_closed") {
      this.send({ type, ...idsOf(change.pane) }, change.pane.id);
    } else if (type === "workspace_created" || type === "workspace_updated") {
      this.send({ type, workspace: describeWorkspace(change.workspace) });
    } else if (type === "workspace_closed") {
      this.send({ type, workspace_id: change.workspace.id });
    } else if (type === "pane_replaced") {
      const data = describeStatus(change.pane);
      this.#emit({ event: "pane.agent_status_changed", data }, data.pane_id);
    }
  }

  /** Sends an event that is named after its data. */
  send(data: NamedData, paneId?: string): void {
    this.#emit({ event: data.type, data } as NagiEvent, paneId);
  }

  #emit(event: NagiEvent, paneId: string | undefined): void {
    const groups = [...new Set([paneId, undefined])].map((key) => this.#listeners.get(key) ?? []);
    for (const listener of groups.flatMap((group) => [...group])) listener(event);
  }
}
