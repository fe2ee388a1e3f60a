import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type {
  Connection,
  HistoryEntry,
  HostInfo,
  NagiClient,
  NagiEvent,
  PaneInfo,
  Params,
  ServerInfo,
  WorkspaceInfo,
} from "@nagi/protocol/client";
import { hostOf, outsideOf } from "./pane-facts.js";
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

const HISTORY: Params<"events.subscribe"> = { subscriptions: [{ type: "history.changed" }] };

const HOSTS: Params<"events.subscribe"> = {
  subscriptions: [{ type: "host.updated" }, { type: "host.removed" }],
};

export type Notification = Extract<NagiEvent, { event: "pane_notification" }>["data"];

/** The server's workspaces, panes and hosts, kept up to date by its events, across its restarts. */
export class Board extends EventEmitter<{ change: []; notification: [Notification] }> {
  /** Absent while the server is lost. The board is then empty, as a stale state would mislead. */
  server: ServerInfo | undefined;
  /** That of the last server seen. */
  engine: ServerInfo["engine"] | undefined;
  /** The agents that have exited or are held, newest first. */
  left: readonly HistoryEntry[] = [];
  /** Resolves once the first attempt to connect has ended, either way. */
  readonly settled: Promise<void>;
  readonly #workspaces = new Map<string, WorkspaceInfo>();
  readonly #panes = new Map<string, PaneInfo>();
  readonly #hosts = new Map<string, HostInfo>();
  #connection: Connection | undefined;
  #closed = false;
  #readingLeft: Promise<void> | undefined;
  #leftIsStale = false;

  constructor(readonly client: NagiClient) {
    super();
    this.settled = new Promise((resolve) => this.once("change", resolve));
    void this.#follow();
  }

  get workspaces(): WorkspaceInfo[] {
    return [...this.#workspaces.values()];
  }

  /** In the order of their workspaces, and then the agents outside, which have none. */
  get panes(): PaneInfo[] {
    const groups = new Map([...this.#workspaces.keys()].map((id) => [id, [] as PaneInfo[]]));
    for (const pane of this.#panes.values()) groups.get(pane.workspace_id)?.push(pane);
    return [...[...groups.values()].flat(), ...[...this.#panes.values()].filter(outsideOf)];
  }

  get hosts(): HostInfo[] {
    return [...this.#hosts.values()];
  }

  /** A pane of this machine, or the agent of a host. */
  pane(id = ""): PaneInfo | undefined {
    const agents = this.#hosts.get(hostOf(id) ?? "")?.agents;
    return this.#panes.get(id) ?? agents?.find(({ pane_id }) => pane_id === id);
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
      this.left = [];
      this.#workspaces.clear();
      this.#panes.clear();
      this.#hosts.clear();
      this.emit("change");
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }

  /** Subscribes before it lists, so that no change falls between the two. */
  async #load(connection: Connection): Promise<void> {
    const subscriptions = SUBSCRIPTIONS.map((type) => ({ type }));
    const [, { server }, { workspaces }, { panes }, , , { hosts }] = await Promise.all([
      connection.request("events.subscribe", { subscriptions }, PATIENT),
      connection.request("server.info", {}, PATIENT),
      connection.request("workspace.list", {}, PATIENT),
      connection.request("pane.list", { outside: true }, PATIENT),
      // A server from before the history refuses this, and is still of use.
      connection.request("events.subscribe", HISTORY, PATIENT).then(
        () => this.#readLeft(),
        () => {},
      ),
      // So does one from before the hosts.
      connection.request("events.subscribe", HOSTS, PATIENT).catch(() => {}),
      connection.request("host.list", { retry: true }, PATIENT).catch(() => ({ hosts: [] })),
    ]);
    this.server = server;
    this.engine = server.engine;
    for (const workspace of workspaces) this.#workspaces.set(workspace.workspace_id, workspace);
    for (const pane of panes) this.#panes.set(pane.pane_id, pane);
    for (const host of hosts) this.#hosts.set(host.name, host);
    this.emit("change");
  }

  /** One request at a time, since a restore or a stop brings a burst of changes. */
  #readLeft(): Promise<void> {
    const read = async (): Promise<void> => {
      while (this.#leftIsStale) {
        this.#leftIsStale = false;
        const answer = await this.client
          .request("history.left", {}, PATIENT)
          .catch(() => undefined);
        this.left = answer?.conversations ?? [];
        if (this.server) this.emit("change");
      }
      this.#readingLeft = undefined;
    };
    this.#leftIsStale = true;
    this.#readingLeft ??= read();
    return this.#readingLeft;
  }

  #apply({ event, data }: NagiEvent): void {
    if (event === "pane_notification") this.emit("notification", data);
    else if (event === "history_changed") void this.#readLeft();
    else if (event === "host_updated") this.#hosts.set(data.host.name, data.host);
    else if (event === "host_removed") this.#hosts.delete(data.name);
    else if (event === "pane_closed") this.#panes.delete(data.pane_id);
    else if (event === "workspace_closed") this.#workspaces.delete(data.workspace_id);
    else if ("pane" in data) this.#panes.set(data.pane.pane_id, data.pane);
    else if ("workspace" in data) this.#workspaces.set(data.workspace.workspace_id, data.workspace);
    this.emit("change");
  }
}
