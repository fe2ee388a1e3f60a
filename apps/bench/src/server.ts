import assert from "node:assert/strict";
import { NagiClient, type PaneInfo, resolvePaths } from "@nagi/protocol/client";
import type { Engine } from "./figure.js";
import { Home } from "./home.js";
import { now, PATIENCE_MS, until } from "./sampling.js";
import { type AgentId, SCREENS, type StandIn, StandIns } from "./stand-in.js";

export type Status = PaneInfo["agent_status"];

export function sessionIn(paneId: string): string {
  return `session-${paneId.replace(":", "-")}`;
}

/** `done` counts as `idle`: they differ only in whether the user has looked. */
export function shows({ agent_status }: PaneInfo, wanted: Status): boolean {
  return (agent_status === "done" ? "idle" : agent_status) === wanted;
}

/** A background server in a home of its own, with Kimi's and Claude's integrations installed. */
export class Server {
  readonly home = new Home();
  readonly standIns = new StandIns(this.home);
  readonly socketPath = resolvePaths({ env: this.home.env }).socketPath;
  readonly client = new NagiClient({ socketPath: this.socketPath, timeoutMs: PATIENCE_MS });

  /** @param config More lines for `config.toml`. */
  constructor(
    readonly engine: Engine,
    config = "",
  ) {
    this.home.write(".config/nagi/config.toml", `[server]\nengine = "${engine}"\n${config}`);
    this.home.onClose(() => this.home.nagi("server", "stop"));
    this.home.nagi("server", "start");
  }

  /** Starts an agent in a workspace of its own. It has drawn a screen and reported its session. */
  async startAgent(id: AgentId): Promise<StandIn> {
    const launch = { argv: [id], cwd: this.home.path };
    const { pane_id } = (await this.client.request("workspace.create", launch)).root_pane;
    const agent = await this.standIns.arrival(pane_id);
    await agent.draw(SCREENS.idle);
    await this.startSession(agent, this.standIns.command(id, "SessionStart"), sessionIn(pane_id));
    return agent;
  }

  async startAgents(id: AgentId, count: number): Promise<StandIn[]> {
    const agents: StandIn[] = [];
    while (agents.length < count) agents.push(await this.startAgent(id));
    return agents;
  }

  /** Runs a hook for a new session, and waits until it is the pane's. Resolves to the hook's time. */
  async startSession(agent: StandIn, command: string, session_id: string): Promise<number> {
    const payload = { hook_event_name: "SessionStart", session_id, source: "startup" };
    const { start, end } = await agent.hook(command, payload);
    const arrived = async (): Promise<boolean> =>
      (await this.pane(agent.paneId)).agent_session?.value === session_id;
    await until(`${agent.paneId} to have its session`, arrived);
    return end - start;
  }

  async pane(pane_id: string): Promise<PaneInfo> {
    return (await this.client.request("pane.get", { pane_id })).pane;
  }

  reaches(paneId: string, wanted: Status): Promise<void> {
    return until(`${paneId} to be ${wanted}`, async () => shows(await this.pane(paneId), wanted));
  }

  allReach(count: number, wanted: Status): Promise<void> {
    const probe = async (): Promise<boolean> => {
      const { agents } = await this.client.request("agent.list", {});
      return agents.filter((agent) => shows(agent, wanted)).length === count;
    };
    return until(`${count} agents to be ${wanted}`, probe, 20);
  }

  /** Resolves once a waiter for `blocked` is in place. `woken` gives the time of its answer. */
  async awaitBlocked(pane_id: string): Promise<{ woken: Promise<number> }> {
    const connection = this.client.connect();
    const agent_status = "blocked";
    const match_event = { event: "pane_agent_status_changed", pane_id, agent_status } as const;
    // The two requests travel together, so the first one's answer shows that both have arrived.
    const before = connection.request("pane.get", { pane_id });
    const woken = connection
      .request("events.wait", { match_event }, { timeoutMs: PATIENCE_MS })
      .then(now)
      .finally(() => connection.close());
    assert.notEqual((await before).pane.agent_status, agent_status);
    return { woken };
  }

  /** The pid of the server, and of what holds `agent`'s terminal: tmux, or the embedded keeper. */
  async pids(agent: StandIn): Promise<[number, number]> {
    const { pid } = (await this.client.request("server.info", {})).server;
    return [pid, (await agent.pids()).host];
  }
}
