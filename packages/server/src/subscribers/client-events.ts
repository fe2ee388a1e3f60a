import { EventEmitter } from "node:events";
import type { NagiEvent, StatusEvent } from "@nagi/protocol";
import type { Settings } from "../config/settings.js";
import type { TrackedChange } from "../tracking/tracker.js";
import type { WorkspaceChange } from "../workspaces/pane.js";
import type { Registry } from "../workspaces/registry.js";
import { describePane, describeStatus, describeWorkspace, idsOf } from "./describe.js";

type NamedData = Extract<NagiEvent["data"], { type: string }>;

/** Turns changes into the events of the socket API, for clients that subscribe or wait. */
export class ClientEvents {
  readonly #emitter = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly registry: Registry,
    private readonly settings: Settings,
  ) {}

  /** @returns A function that ends it. */
  listen(listener: (event: NagiEvent) => void): () => void {
    this.#emitter.on("event", listener);
    return () => void this.#emitter.off("event", listener);
  }

  agentChanged(change: TrackedChange): void {
    const { id, state } = change.agent;
    const pane = this.registry.findRow(id);
    if (pane && change.type === "status") this.#sendStatus(describeStatus(pane, change.to));
    if (!pane || change.type !== "identity") return;
    this.send({ type: "pane_agent_detected", ...idsOf(pane), agent: state.shown.agent });
  }

  workspaceChanged(change: WorkspaceChange): void {
    const { type } = change;
    if (type === "pane_created" || type === "pane_updated") {
      this.send({ type, pane: describePane(change.pane, this.settings) });
    } else if (type === "pane_focused" || type === "pane_exited" || type === "pane_closed") {
      this.send({ type, ...idsOf(change.pane) });
    } else if (type === "workspace_created" || type === "workspace_updated") {
      this.send({ type, workspace: describeWorkspace(change.workspace) });
    } else if (type === "workspace_closed") this.send({ type, workspace_id: change.workspace.id });
    else if (type === "pane_replaced") this.#sendStatus(describeStatus(change.pane));
  }

  /** Sends an event that is named after its data. */
  send(data: NamedData): void {
    this.#emitter.emit("event", { event: data.type, data });
  }

  #sendStatus(data: StatusEvent["data"]): void {
    this.#emitter.emit("event", { event: "pane.agent_status_changed", data });
  }
}
