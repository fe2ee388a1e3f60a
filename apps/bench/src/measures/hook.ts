import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Engine, Figure, Goal, Settings } from "../figure.js";
import { repositoryFile } from "../repository.js";
import { interleave, median, percentile } from "../sampling.js";
import { Server, sessionIn } from "../server.js";
import type { StandIn } from "../stand-in.js";

const PANE_VARIABLES = ["NAGI_ENV", "NAGI_SOCKET_PATH", "NAGI_PANE_ID", "NAGI_DROP_DIR"];
export const BARE = "bare `sh`";
const PYTHON = "`sh` + `python3`";

/** The command line of a hook that only reads its input. */
export function bareHook({ home }: Server): string {
  return `sh ${home.write("bare.sh", "#!/bin/sh\ncat >/dev/null\n")}`;
}

/** A Kimi pane, with the installed hook and the two that it is compared with. */
class HookPane {
  readonly bare: string;
  readonly #original: string;

  static async open(server: Server): Promise<HookPane> {
    return new HookPane(server, await server.startAgent("kimi"));
  }

  private constructor(
    readonly server: Server,
    readonly agent: StandIn,
  ) {
    const original = repositoryFile("apps/cli/test/fixtures/original-hook.sh");
    this.#original = server.home.write("original.sh", readFileSync(original, "utf8"));
    this.bare = bareHook(server);
  }

  python(state: string): string {
    return `sh ${this.#original} kimi ${state}`;
  }

  installed(event: string): string {
    return this.server.standIns.command("kimi", event);
  }

  /** An event of about 1 kB. */
  payload(event: string): object {
    return {
      hook_event_name: event,
      session_id: sessionIn(this.agent.paneId),
      cwd: this.server.home.path,
      tool_name: "Bash",
      tool_call_id: "call_1",
      tool_input: { command: "npm test -- --reporter=verbose; ".repeat(25) },
    };
  }

  /** Sets a state that the next hook must change to be seen. Not `idle`, which takes time to settle. */
  async reset(state: "working" | "blocked"): Promise<void> {
    // Hooks take their `seq` from the clock, in whole milliseconds.
    await sleep(2);
    const seq = BigInt(Date.now()) * 1_000_000n;
    const report = { pane_id: this.agent.paneId, source: "nagi:kimi", agent: "kimi", state, seq };
    assert.deepEqual(await this.server.client.request("pane.report_agent", report), { type: "ok" });
    await sleep(2);
  }

  /** The time of a hook before a tool call, which must leave the pane in the state `then`. */
  async toolCall(
    command: string,
    then: "working" | "blocked",
    without?: string[],
  ): Promise<number> {
    await this.reset("blocked");
    const { start, end } = await this.agent.hook(command, this.payload("PreToolUse"), without);
    await this.server.reaches(this.agent.paneId, then);
    return end - start;
  }

  /** From the start of a hook for a permission request to the answer that a waiter gets. */
  async wake(command: string): Promise<number> {
    await this.reset("working");
    const { woken } = await this.server.awaitBlocked(this.agent.paneId);
    const { start } = await this.agent.hook(command, this.payload("PermissionRequest"));
    return (await woken) - start;
  }
}

export function compare(
  name: string,
  ours: number[],
  other: [string, number[]],
  goal?: Goal,
): Figure {
  const baseline = { name: other[0], value: median(other[1]) };
  return { name, unit: "ms", value: median(ours), baseline, goal };
}

export async function hook(engine: Engine, { count }: Settings): Promise<Figure[]> {
  const pane = await HookPane.open(new Server(engine));
  const command = pane.installed("PreToolUse");
  const { ours, bare } = await interleave(
    { rounds: count(200), warmUp: 10 },
    {
      ours: () => pane.toolCall(command, "working"),
      bare: () => pane.toolCall(pane.bare, "blocked"),
    },
  );

  const prompt = pane.installed("UserPromptSubmit");
  const traced = await interleave(
    { rounds: count(200) },
    {
      ours: () => pane.toolCall(prompt, "working"),
      bare: () => pane.toolCall(pane.bare, "blocked"),
    },
  );
  assert.notEqual(prompt, command, "A prompt's hook should record its parent processes");

  const near: Goal = { kind: "at most", limit: 1.5 };
  return [
    compare("Hook in a pane, tool call", ours, [BARE, bare], near),
    compare("Hook in a pane, prompt or session start", traced.ours, [BARE, traced.bare], near),
  ];
}

export async function hookElsewhere({ count }: Settings): Promise<Figure[]> {
  const pane = await HookPane.open(new Server("embedded"));
  const command = pane.installed("PreToolUse");
  const outside = await interleave(
    { rounds: count(300), warmUp: 10 },
    {
      ours: () => pane.toolCall(command, "blocked", PANE_VARIABLES),
      bare: () => pane.toolCall(pane.bare, "blocked", PANE_VARIABLES),
    },
  );
  const socket = await interleave(
    { rounds: count(30) },
    {
      ours: () => pane.toolCall(command, "working", ["NAGI_DROP_DIR"]),
      python: () => pane.toolCall(pane.python("working"), "working"),
    },
  );
  const goal: Goal = { kind: "at most", limit: 1.2 };
  return [
    compare("Hook outside a pane", outside.ours, [BARE, outside.bare], goal),
    compare("Hook on a host with no drop folder", socket.ours, [PYTHON, socket.python]),
  ];
}

export async function wake(engine: Engine, { count }: Settings): Promise<Figure[]> {
  const pane = await HookPane.open(new Server(engine));
  const command = pane.installed("PermissionRequest");
  const { ours, python } = await interleave(
    { rounds: count(200), warmUp: 10 },
    { ours: () => pane.wake(command), python: () => pane.wake(pane.python("blocked")) },
  );
  return [
    {
      name: "Hook start to a waiter waking, p95",
      unit: "ms",
      value: percentile(ours, 95),
      baseline: { name: PYTHON, value: percentile(python, 95) },
      goal: { kind: "faster", limit: 5 },
    },
  ];
}
