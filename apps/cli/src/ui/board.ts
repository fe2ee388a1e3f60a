import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type {
  Connection,
  NagiClient,
  NagiEvent,
  PaneInfo,
  ServerInfo,
  WorkspaceInfo,
} from "@nagi/protocol/client";
import { PATIENT } from "./patience.js";

const RETRY_MS = 300;

const SUBSCRIPTIONS = [
  "workspace.created",
  "workspace.updated",
  "workspace.closed",
  "pane.created",
  "pane.updated",
  "pane.closed",
  "pane.notification",
] as const;

export type Notification = Extract<NagiEvent, { event: "pane_notification" }>["data"];

/** The server's workspaces and panes, kept up to date by its events, across its restarts. */
export class Board extends EventEmitter<{ change: []; notification: [Notification] }> {
  /** Absent while the server is lost. The board is then empty, as a stale state would mislead. */
  server: ServerInfo | undefined;
  /** That of the last server seen. */
  engine: ServerInfo["engine"] | undefined;
  /** Resolves once the first attempt to connect has ended, either way. */
  readonly settled: Promise<void>;
  readonly #workspaces = new Map<string, WorkspaceInfo>();
  readonly #panes = new Map<string, PaneInfo>();
  #connection: Connection | undefined;
  #closed = false;

  constructor(readonly client: NagiClient) {
    super();
    this.settled = new Promise((resolve) => this.once("change", resolve));
    void this.#follow();
  }

  get workspaces(): WorkspaceInfo[] {
    return [...this.#workspaces.values()];
  }

  /** In the order of their workspaces. */
  get panes(): PaneInfo[] {
    const groups = new Map([...this.#workspaces.keys()].map((id) => [id, [] as PaneInfo[]]));
    for (const pane of this.#panes.values()) groups.get(pane.workspace_id)?.push(pane);
    return [...groups.values()].flat();
  }

  pane(id: string | undefined): PaneInfo | undefined {
    return this.#panes.get(id ?? "");
  }

  workspaceOf(pane: PaneInfo): WorkspaceInfo | undefined {
    return this.#workspaces.get(pane.workspace_id);
  }

  close(): void {
    this.#closed = true;
    this.#connection?.close();
  }

  async #follow(): Promise<void> {
    while (!this.#closed) {
      const connection = this.client.connect();
      this.#connection = connection;
      try {
        await this.#load(connection);
        for await (const event of connection) this.#apply(event);
      } catch {
        // Whatever ended the connection, the cure is another.
        connection.close();
      }
      this.server = undefined;
      this.#workspaces.clear();
      this.#panes.clear();
      this.emit("change");
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }

  /** Subscribes before it lists, so that no change falls between the two. */
  async #load(connection: Connection): Promise<void> {
    const subscriptions = SUBSCRIPTIONS.map((type) => ({ type }));
    const [, { server }, { workspaces }, { panes }] = await Promise.all([
      connection.request("events.subscribe", { subscriptions }, PATIENT),
      connection.request("server.info", {}, PATIENT),
      connection.request("workspace.list", {}, PATIENT),
      connection.request("pane.list", {}, PATIENT),
    ]);
    this.server = server;
    this.engine = server.engine;
    for (const workspace of workspaces) this.#workspaces.set(workspace.workspace_id, workspace);
    for (const pane of panes) this.#panes.set(pane.pane_id, pane);
    this.emit("change");
  }

  #apply({ event, data }: NagiEvent): void {
    if (event === "pane_notification") this.emit("notification", data);
    else if (event === "pane_closed") this.#panes.delete(data.pane_id);
    else if (event === "workspace_closed") this.#workspaces.delete(data.workspace_id);
    else if ("pane" in data) this.#panes.set(data.pane.pane_id, data.pane);
    else if ("workspace" in data) this.#workspaces.set(data.workspace.workspace_id, data.workspace);
    this.emit("change");
  }
}
