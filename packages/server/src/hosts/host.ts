import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "@nagi/core";
import {
  type AgentInfo,
  ApiError,
  type HostInfo,
  type NagiEvent,
  type PaneInfo,
  type ServerInfo,
} from "@nagi/protocol";
import { plainText } from "../support/plain-text.js";
import { HostFault } from "./command.js";
import { HostConnection, noServer } from "./host-connection.js";
import { Link } from "./link.js";
import { bounded } from "./untrusted.js";

/** A link that goes silent is noticed within the sum of these. */
const PING_MS = 2000;
const PONG_MS = 6000;
/** A server that is bringing its panes back answers once it is done. */
const FIRST_ANSWER_MS = 30_000;
const RETRY_MS = { first: 1000, longest: 15_000, refused: 10 * 60_000 };
const MAX_AGENTS = 500;
const MAX_AGENTS_LENGTH = 1024 * 1024;
const MAX_NOTIFICATIONS_A_MINUTE = 30;
const EVENTS = ["pane.created", "pane.updated", "pane.closed", "pane.notification"] as const;

export type HostNotification = Extract<NagiEvent, { event: "pane_notification" }>["data"];

export interface HostOwner {
  env(): Environment;
  isThisServer(server: ServerInfo): boolean;
  changed(host: Host): void;
  notified(notification: HostNotification, agent: AgentInfo | undefined): void;
}

/** Another machine's agents, kept up to date over a link that is made again whenever it is lost. */
export class Host {
  state: HostInfo["state"] = "connecting";
  readonly #agents = new Map<string, { agent: AgentInfo; length: number }>();
  #agentsLength = 0;
  #link: Link | undefined;
  #problem: string | undefined;
  #version: string | undefined;
  #notifiedAt: number[] = [];
  #pause = new AbortController();
  #closed = false;
  #waiting: (() => void)[] = [];

  constructor(
    readonly name: string,
    readonly command: readonly string[],
    private readonly owner: HostOwner,
  ) {
    void this.#follow();
  }

  get info(): HostInfo {
    const { name, state } = this;
    const agents = [...this.#agents.values()].map(({ agent }) =>
      state === "connected" ? agent : stale(agent),
    );
    const facts = { problem: this.#problem, version: this.#version };
    return { name, command: [...this.command], state, ...facts, agents };
  }

  /** @throws ApiError unless it is connected. */
  connect(): HostConnection {
    if (this.state === "connected" && this.#link) return new HostConnection(this.#link);
    throw new ApiError("host_unavailable", this.#problem ?? `${this.name} has yet to answer.`);
  }

  /** Whether `address`, of the form `HOST/TARGET`, fits one of its agents. */
  has(address: string): boolean {
    return [...this.#agents.values()].some((known) => {
      const { pane_id, terminal_id, name, label, agent }: PaneInfo = known.agent;
      const named = [name, label, agent].map((each) => each && `${this.name}/${each}`);
      return [pane_id, terminal_id, ...named].includes(address);
    });
  }

  /** Resolves once it is connected, or its next attempt has failed. */
  async attempted(): Promise<void> {
    if (this.state !== "connected") await new Promise<void>((go) => this.#waiting.push(go));
  }

  /** Ends the wait for the next attempt. */
  retry(): void {
    this.#pause.abort();
  }

  close(): void {
    this.#closed = true;
    this.#link?.end();
    this.retry();
  }

  async #follow(): Promise<void> {
    for (let wait = RETRY_MS.first; !this.#closed; ) {
      const startedAt = performance.now();
      const fault = await this.#attempt();
      const lasted = this.state === "connected" && performance.now() - startedAt > RETRY_MS.longest;
      // To ask for the server again over a link that stands costs next to nothing.
      const linked = this.#link !== undefined && !this.#link.fault;
      if (lasted || linked) wait = RETRY_MS.first;
      this.#become(linked ? "no_server" : "lost", fault.message);
      if (this.#closed) return;
      this.#pause = new AbortController();
      const { signal } = this.#pause;
      await sleep(fault.refused ? RETRY_MS.refused : wait, undefined, { signal }).catch(() => {});
      wait = Math.min(wait * 2, RETRY_MS.longest);
    }
  }

  #become(state: HostInfo["state"], problem?: string): void {
    const isNews = state !== this.state || problem !== this.#problem;
    this.state = state;
    this.#problem = problem;
    for (const go of this.#waiting.splice(0)) go();
    if (isNews && !this.#closed) this.owner.changed(this);
  }

  /** Watches the host for as long as it can, and says what ended that. */
  async #attempt(): Promise<HostFault> {
    try {
      if (!this.#link || this.#link.fault) {
        this.#link = new Link(this.name, this.command, this.owner.env());
      }
      await this.#link.settled;
      await this.#watch(this.#link);
    } catch (error) {
      const stopping = error instanceof ApiError && error.code === "server_stopping";
      if (!(error instanceof HostFault || stopping)) this.#link?.end(this.#link.garbled());
    }
    return this.#link?.fault ?? noServer(this.name);
  }

  async #watch(link: Link): Promise<void> {
    const connection = new HostConnection(link);
    let pings: NodeJS.Timeout | undefined;
    try {
      // It subscribes before it lists, so that no change falls between the two.
      const subscriptions = EVENTS.map((type) => ({ type }));
      const [{ server }, , { panes }] = await Promise.all([
        connection.request("server.info", {}, FIRST_ANSWER_MS),
        connection.request("events.subscribe", { subscriptions }, FIRST_ANSWER_MS),
        connection.request("pane.list", { outside: true }, FIRST_ANSWER_MS),
      ]);
      if (this.owner.isThisServer(server)) {
        const self = `${this.name} leads to this Nagi itself, whose agents are listed already.`;
        return link.end(new HostFault(self, true));
      }
      this.#version = plainText(server.version);
      this.#forget();
      for (const pane of panes) this.#put(link, pane.pane_id, pane);
      if (link.fault) return;
      this.#become("connected");
      // A ping that fails ends the connection, and so the loop below.
      const ping = (): unknown => connection.request("ping", {}, PONG_MS).catch(() => {});
      pings = setInterval(ping, PING_MS);
      for await (const event of connection.events()) this.#apply(link, event);
    } finally {
      clearInterval(pings);
      connection.close();
    }
  }

  #apply(link: Link, { event, data }: NagiEvent): void {
    if (event === "pane_notification") this.#notify(data);
    else if (event === "pane_closed") this.#put(link, data.pane_id, undefined);
    else if ("pane" in data) this.#put(link, data.pane.pane_id, data.pane);
  }

  #forget(): void {
    this.#agents.clear();
    this.#agentsLength = 0;
  }

  #put(link: Link, id: string, pane: AgentInfo | undefined): void {
    if (link.fault) return;
    const known = this.#agents.get(id);
    const agent = pane && (pane.agent ?? pane.name) !== undefined ? bounded(pane) : undefined;
    const length = agent ? JSON.stringify(agent).length : 0;
    const total = this.#agentsLength + length - (known?.length ?? 0);
    if (total > MAX_AGENTS_LENGTH || (agent && !known && this.#agents.size >= MAX_AGENTS)) {
      const limit = `${this.name} lists more than ${MAX_AGENTS} agents, or 1 MiB of them. Close some there.`;
      link.end(new HostFault(limit));
      this.#forget();
    } else if (agent || known) {
      this.#agentsLength = total;
      if (agent) this.#agents.set(id, { agent, length });
      else this.#agents.delete(id);
      this.owner.changed(this);
    }
  }

  /** What a host heard from its own hosts stops here, so two that list each other do not loop. */
  #notify(notification: HostNotification): void {
    const now = performance.now();
    this.#notifiedAt = this.#notifiedAt.filter((time) => now - time < 60_000);
    if (notification.host !== undefined) return;
    if (this.#notifiedAt.length >= MAX_NOTIFICATIONS_A_MINUTE) return;
    this.#notifiedAt.push(now);
    const known = this.#agents.get(notification.pane_id);
    this.owner.notified({ ...notification, host: this.name }, known?.agent);
  }
}

/** Who and where an agent was, with nothing of how it stood. */
function stale(last: AgentInfo): AgentInfo {
  const { pane_id, terminal_id, workspace_id, tab_id, revision, host } = last;
  const { name, agent, profile, topic, cwd, foreground_cwd, repo, branch } = last;
  return {
    ...{ pane_id, terminal_id, workspace_id, tab_id, revision, host, focused: false },
    ...{ name, agent, profile, topic, cwd, foreground_cwd, repo, branch },
    agent_status: "unknown",
    stale: true,
  };
}
