import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { HistoryEntry } from "@nagi/protocol/client";
import type { Driver } from "../driver.js";
import { claude } from "../drivers/claude.js";
import { codex } from "../drivers/codex.js";
import { pi } from "../drivers/pi.js";
import { answerTo, type Cue } from "../model/script.js";
import type { AgentPane } from "./agent-pane.js";
import { expectConversation, expectReady, launch } from "./conversations.js";
import type { HardCase } from "./hard-case.js";
import type { Stage } from "./stage.js";
import { expectHeld, reply } from "./turns.js";
import { until } from "./until.js";

interface Subject {
  driver: Driver;
  flags: readonly string[];
  /** On screen only while the agent has those flags. */
  shows: RegExp;
}

const SUBJECTS: readonly Subject[] = [
  { driver: claude, flags: ["--permission-mode", "acceptEdits"], shows: /accept edits on/ },
  { driver: codex, flags: ["--model", "mock-model-two"], shows: /mock-model-two/ },
  { driver: pi, flags: ["--model", "mock/mock-1-two"], shows: /%.*mock-1-two/ },
];

async function start(stage: Stage, { driver, flags }: Subject): Promise<AgentPane> {
  if (!stage.hasIntegration(driver)) await stage.install(driver);
  const pane = await stage.openPane(driver);
  await launch(stage, pane, [...driver.command, ...flags].join(" "));
  return pane;
}

async function search({ nagi }: Stage, ...args: string[]): Promise<HistoryEntry[]> {
  return JSON.parse(await nagi.run("history", ...args)).result.conversations;
}

async function quit(pane: AgentPane): Promise<void> {
  await pane.press(["ctrl+c", "ctrl+c"]);
  await until("the pane to let go of the conversation", async () => {
    const { agent, agent_session } = await pane.info();
    return !agent && !agent_session;
  });
}

/** Runs a command that reopens the conversation, and sees it go on as it was. */
async function reopen(
  stage: Stage,
  { driver, shows }: Subject,
  [old, lastTurn]: readonly [AgentPane, Cue],
  ...command: string[]
): Promise<AgentPane> {
  const { pane_id } = JSON.parse(await stage.nagi.run(...command)).result.pane;
  const pane = pane_id === old.id ? old : stage.adoptPane(driver, pane_id, old.directory);
  pane.conversationId = old.conversationId;
  await pane.waitForText(answerTo(lastTurn));
  await expectReady(pane);
  await pane.waitForText(shows);
  await reply(stage, pane);
  return pane;
}

function foundAgain(subject: Subject): HardCase {
  const { driver, flags } = subject;
  return {
    id: `${driver.id}-history`,
    title: `${driver.displayName} quit, closed, found in the history, resumed and restarted`,
    drivers: [driver],
    async run(stage): Promise<void> {
      const first = await start(stage, subject);
      const turn = await reply(stage, first);
      await quit(first);
      const [{ topic } = {}] = await search(stage);
      assert(topic, "The conversation has no topic");

      const find = async (): Promise<string> => {
        const [found, ...others] = await search(stage, "--agent", driver.id, "--", topic);
        assert(found && others.length === 0, `The history does not have "${topic}" once`);
        const { id, state, cwd } = found;
        assert.deepEqual(
          [id, state, cwd, found.flags],
          [first.conversationId, "exited", first.directory, flags],
        );
        return found.short_id;
      };
      const again = await reopen(stage, subject, [first, turn], "resume", await find());
      assert.equal(again.id, first.id, "It did not come back in its old pane");

      await quit(first);
      await stage.nagi.run("pane", "close", first.id);
      const id = await find();
      const pane = await reopen(stage, subject, [first, turn], "resume", id);
      const { result } = JSON.parse(await stage.nagi.run("resume", id));
      assert.deepEqual([result.was_running, result.pane.pane_id], [true, pane.id]);

      const restarted = await reopen(stage, subject, [pane, turn], "agent", "restart", pane.id);
      assert.equal(restarted.id, pane.id, "It did not restart in its pane");
    },
  };
}

/** A daemon outlives the panes and goes on with the turn, but it would not outlive a power cut. */
function killDaemon({ sandbox }: Stage, { daemonFile }: Driver): void {
  if (daemonFile === undefined) return;
  const { pid } = JSON.parse(readFileSync(join(sandbox.home, daemonFile), "utf8"));
  process.kill(pid, "SIGKILL");
}

function cutOff(subject: Subject): HardCase {
  const { driver } = subject;
  return {
    id: `${driver.id}-interrupted`,
    title: `${driver.displayName} killed with the server, in mid-turn and with an unread answer`,
    drivers: [driver],
    async run(stage): Promise<void> {
      const { nagi, model } = stage;
      const pane = await start(stage, subject);
      const turn = await reply(stage, pane);

      const expectBack = async (outcome: string, interrupted: number): Promise<void> => {
        await nagi.crashWithPanes();
        killDaemon(stage, driver);
        const said = await nagi.start();
        assert.match(said, new RegExp(`1 resumed, ${interrupted} interrupted, 0 held`));
        await pane.waitForText(answerTo(turn));
        await expectReady(pane);
        const info = await pane.info();
        assert.deepEqual([info.agent_status, info.unread, info.outcome], ["idle", true, outcome]);
      };

      const lost = stage.cue("reply");
      await pane.prompt(lost);
      await expectHeld(stage, pane, lost);
      await expectBack("interrupted", 1);
      await expectBack("interrupted", 1);

      const unread = stage.cue("reply");
      await pane.prompt(unread);
      await expectHeld(stage, pane, unread);
      model.release(unread);
      await pane.expectStatus("done");
      pane.expectHistory(/(working )?done /);
      await expectBack("answered", 0);
      await expectConversation(stage, pane, unread);
    },
  };
}

/** A conversation outlives its agent, its pane and its server. */
export const historyCases: readonly HardCase[] = [
  ...SUBJECTS.map(foundAgain),
  ...SUBJECTS.map(cutOff),
];
