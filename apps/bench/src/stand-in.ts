import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { parse } from "smol-toml";
import type { Home } from "./home.js";
import { repositoryFile } from "./repository.js";
import { until } from "./sampling.js";

/** Kimi's state comes from its hooks, and Claude's from its screen. */
export type AgentId = "kimi" | "claude";

function claudeScreen(name: string): string {
  const path = `packages/adapter-claude/test/fixtures/screens/${name}.txt`;
  return readFileSync(repositoryFile(path), "utf8").trimEnd();
}

/** Captures of the real Claude Code. */
export const SCREENS = {
  idle: claudeScreen("idle-empty"),
  working: claudeScreen("working-multiline"),
  blocked: claudeScreen("blocked-bash-permission"),
};

export interface Span {
  start: number;
  end: number;
}

/** A running `programs/agent.py`. It takes one order at a time, and its times are those of `now()`. */
export class StandIn {
  constructor(
    readonly paneId: string,
    private readonly socket: Socket,
    private readonly answers: AsyncIterator<string>,
  ) {}

  /** Runs `/bin/sh -c command` less the variables `without`. It must read its input and succeed. */
  async hook(command: string, payload: object, without: string[] = []): Promise<Span> {
    const run = await this.order<Span & { ok: boolean }>("hook", { command, payload, without });
    assert(run.ok, `${command} failed, or left its input unread`);
    return run;
  }

  /**
   * Draws a screen. After each `every` ms it prints the next frame of `spinner`, or else the screen
   * again. Resolves to when it first began to write.
   */
  draw(text: string, every?: number, spinner?: readonly string[]): Promise<number> {
    return this.order("draw", { text, every, spinner });
  }

  /** Writes the file in which Claude Code tells its own status. */
  writeStatus(status: string): Promise<void> {
    return this.order("status", { value: status });
  }

  /** Waits for a line to be typed. */
  prompt(): Promise<string> {
    return this.order("prompt", {});
  }

  /** Prints as fast as the pane takes it. Resolves to the number of bytes. */
  flood(ms: number): Promise<number> {
    return this.order("flood", { ms });
  }

  /** The pids of its pane's first process, and of the process that started that one. */
  pids(): Promise<{ pane: number; host: number }> {
    return this.order("pids", {});
  }

  private async order<Answer>(name: string, params: object): Promise<Answer> {
    this.socket.write(`${JSON.stringify([name, params])}\n`);
    const { done, value } = await this.answers.next();
    assert(!done, `The stand-in agent in ${this.paneId} ended`);
    return JSON.parse(value);
  }
}

export function panePids(agents: readonly StandIn[]): Promise<number[]> {
  return Promise.all(agents.map(async (agent) => (await agent.pids()).pane));
}

/** Puts the stand-in on a home's PATH under both agents' names, and installs their integrations. */
export class StandIns {
  readonly #arrived = new Map<string, StandIn>();

  constructor(private readonly home: Home) {
    const source = readFileSync(repositoryFile("apps/bench/programs/agent.py"), "utf8");
    home.write("bin/kimi", `#!/usr/bin/env python3\n${source}`, 0o755);
    // A shell script with a child, as when a launcher starts the agent.
    home.write(
      "bin/claude",
      `#!/bin/sh\npython3 ${home.write("child.py", source)} "$@"\nexit\n`,
      0o755,
    );
    home.nagi("integration", "install", "kimi", "claude", "--create-dir");

    const control = createServer(async (socket) => {
      const reader = createInterface({ input: socket }).on("error", () => reader.close());
      const lines = reader[Symbol.asyncIterator]();
      const { value: paneId } = await lines.next();
      this.#arrived.set(paneId, new StandIn(paneId, socket, lines));
    }).listen(home.env.BENCH_CONTROL);
    home.onClose(() => void control.close());
  }

  /** Waits for a stand-in to start in a pane. */
  async arrival(paneId: string): Promise<StandIn> {
    await until(`the stand-in agent in ${paneId}`, () => this.#arrived.has(paneId));
    const agent = this.#arrived.get(paneId) as StandIn;
    this.#arrived.delete(paneId);
    return agent;
  }

  /** The command line that the install registered for an event. */
  command(agent: AgentId, event: string): string {
    if (agent === "claude") {
      return JSON.parse(this.home.read(".claude/settings.json")).hooks[event][0].hooks[0].command;
    }
    const { hooks } = parse(this.home.read(".kimi-code/config.toml"));
    const entry = (hooks as Record<string, string>[]).find((each) => each.event === event);
    assert(entry?.command, `No hook is registered for ${event}`);
    return entry.command;
  }
}
