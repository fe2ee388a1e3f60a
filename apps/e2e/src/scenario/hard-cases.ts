import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import type { Driver } from "../driver.js";
import { claude } from "../drivers/claude.js";
import { codex } from "../drivers/codex.js";
import { grok } from "../drivers/grok.js";
import { kimi } from "../drivers/kimi.js";
import { omp } from "../drivers/omp.js";
import { pi } from "../drivers/pi.js";
import { type Cue, childOf, promptFor } from "../model/script.js";
import type { AgentPane } from "./agent-pane.js";
import {
  expectConversation,
  expectReady,
  expectRestored,
  launch,
  restart,
} from "./conversations.js";
import type { HardCase } from "./hard-case.js";
import { historyCases } from "./history-cases.js";
import { hostCase } from "./host-case.js";
import { launchCases } from "./launch-cases.js";
import type { Stage } from "./stage.js";
import { expectHeld, finish, ONE_DIALOG, reply } from "./turns.js";
import { until } from "./until.js";
import { worktreeCase } from "./worktree-case.js";

async function start(stage: Stage, driver: Driver, directory?: string): Promise<AgentPane> {
  if (!stage.hasIntegration(driver)) await stage.install(driver);
  const pane = await stage.openPane(driver, { directory });
  await launch(stage, pane);
  return pane;
}

/** Each pane has a turn in a conversation of its own, and gets that one back after a restart. */
async function expectKeptApart(stage: Stage, panes: AgentPane[]): Promise<void> {
  const firstTurns = new Map<AgentPane, Cue>();
  // The pane that started last goes first, so that no order of arrival gives the answer away.
  for (const pane of panes.toReversed()) firstTurns.set(pane, await reply(stage, pane));
  assert.equal(new Set(panes.map((pane) => pane.conversationId)).size, panes.length);

  await restart(stage);
  for (const [pane, turn] of firstTurns) {
    await expectRestored(pane);
    await expectConversation(stage, pane, turn);
  }
}

function codexDaemon(id: string, title: string, secondProject: 0 | 1): HardCase {
  return {
    id,
    title,
    drivers: [codex],
    async run(stage): Promise<void> {
      const { projects } = stage.sandbox;
      const first = await start(stage, codex, projects[0]);
      const second = await start(stage, codex, projects[secondProject]);
      const processes = execFileSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" });
      assert(processes.includes("--managed-daemon"), "Codex started no daemon");
      if (first.directory === second.directory) await promptTogether(stage, [first, second]);
      await expectKeptApart(stage, [first, second]);
    },
  };
}

/**
 * Turns that begin at once may leave a pane with no conversation yet, but never with the other's.
 */
async function promptTogether(stage: Stage, panes: AgentPane[]): Promise<void> {
  const turns = panes.map((pane) => ({ pane, cue: stage.cue("reply") }));
  await Promise.all(turns.map(({ pane, cue }) => pane.prompt(cue)));
  for (const { pane, cue } of turns) {
    await expectHeld(stage, pane, cue);
    stage.model.release(cue);
    await pane.expectStatus("done");
    await pane.see();
    pane.expectHistory(/working done idle /);
    pane.conversationId = await pane.conversationWith(promptFor(cue));
    const held = (await pane.info()).agent_session?.value ?? pane.conversationId;
    assert.equal(held, pane.conversationId, `${pane.id} has the other pane's session`);
  }
}

function nestedRun(driver: Driver, command: string): HardCase {
  return {
    id: `${driver.id}-nested`,
    title: `\`${command}\` run by ${driver.displayName} as a tool`,
    drivers: [driver],
    async run(stage): Promise<void> {
      const pane = await start(stage, driver);
      await reply(stage, pane);
      const cue = stage.cue("nested");
      const { shows, approve } = pane.controls.approval;
      await pane.prompt(cue);
      await pane.answer({ shows, keys: approve });
      await expectHeld(stage, pane, childOf(cue));
      await pane.expectStoredConversation();
      stage.model.release(childOf(cue));
      await finish(stage, pane, cue, ONE_DIALOG);
    },
  };
}

/** `refusal` is what an agent says if it cannot open a conversation that it has not yet saved. */
function neverPrompted(driver: Driver, refusal?: RegExp): HardCase {
  return {
    id: `${driver.id}-unused`,
    title: `A restart before ${driver.displayName}'s session has had a prompt`,
    drivers: [driver],
    async run(stage): Promise<void> {
      const pane = await start(stage, driver);
      const unused = await until("a session", async () => (await pane.info()).agent_session);
      await restart(stage);
      if (refusal) {
        await pane.waitForText(refusal);
        await pane.waitForText(/nagi: Could not resume[\s\S]*e2e\$/);
        assert.deepEqual((await pane.info()).agent_session, unused);
        await launch(stage, pane);
      } else {
        await expectReady(pane);
      }
      await reply(stage, pane);
    },
  };
}

const SHARED_DIRECTORY = ".pi/agent";

export const hardCases: readonly HardCase[] = [
  codexDaemon("codex-two-projects", "Two Codex panes under its daemon, in two directories", 1),
  codexDaemon("codex-one-project", "Two Codex panes under its daemon, in one directory", 0),
  {
    id: "claude-one-project",
    title: "Two Claude Code panes in one project",
    drivers: [claude],
    async run(stage): Promise<void> {
      await expectKeptApart(stage, [await start(stage, claude), await start(stage, claude)]);
    },
  },
  {
    id: "pi-and-omp",
    title: "Pi and OMP in one project and one config directory",
    drivers: [
      pi,
      { ...omp, records: { ...omp.records, directory: `${SHARED_DIRECTORY}/sessions` } },
    ],
    async prepare({ sandbox }): Promise<void> {
      const shared = join(sandbox.home, SHARED_DIRECTORY);
      await cp(join(sandbox.home, ".omp/agent"), shared, { recursive: true });
      sandbox.env.PI_CODING_AGENT_DIR = shared;
    },
    async run(stage): Promise<void> {
      for (const driver of this.drivers) await stage.install(driver);
      const panes = [];
      for (const driver of this.drivers) panes.push(await start(stage, driver));
      await expectKeptApart(stage, panes);
    },
  },
  {
    id: "grok-beside-claude",
    title: "Grok Build, which runs Claude Code's hooks too, with both integrations",
    drivers: [grok, claude],
    async run(stage): Promise<void> {
      await stage.install(claude);
      await expectKeptApart(stage, [await start(stage, grok)]);
      const { agents } = await stage.nagi.client.request("agent.list", {});
      assert.deepEqual(
        agents.map(({ agent }) => agent),
        [grok.id],
      );
    },
  },
  nestedRun(claude, "claude -p"),
  nestedRun(codex, "codex exec"),
  nestedRun(pi, "pi -p"),
  nestedRun(kimi, "kimi -p"),
  nestedRun(grok, "grok -p"),
  neverPrompted(claude, /No conversation found/),
  neverPrompted(pi),
  neverPrompted(grok),
  ...launchCases,
  ...historyCases,
  worktreeCase,
  hostCase,
];
