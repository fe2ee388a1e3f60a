import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { AgentInfo } from "@nagi/protocol/client";
import type { Driver } from "../driver.js";
import { answerTo, fileMadeBy, promptFor } from "../model/script.js";
import type { AgentPane } from "./agent-pane.js";
import { Asker, EXIT, expectExit } from "./asker.js";
import { expectReady, NO_CHANGE } from "./conversations.js";
import { readBack } from "./reading.js";
import { type OutsidePlace, outsideSeat, type Seat } from "./seats.js";
import type { Stage } from "./stage.js";
import type { Step } from "./steps.js";
import * as turns from "./turns.js";
import { ownMenu } from "./typing.js";
import { until } from "./until.js";

/** Where Nagi cannot say that a start-up dialog has opened, or that none will, this is waited. */
const DRAW_MS = 2000;

/** The steps of an agent that the user started in a tmux or a terminal of their own. */
export async function outsideSteps(
  stage: Stage,
  driver: Driver,
  place: OutsidePlace,
): Promise<Step[]> {
  const seat = await outsideSeat(stage.nagi, stage.sandbox, place);
  const states = seat.shared || !(driver.needsScreen || driver.screenOnly);
  let pane: AgentPane;
  const step = (
    name: string,
    applies: unknown,
    run: (stage: Stage, pane: AgentPane) => Promise<unknown>,
  ): Step => ({ name, applies: Boolean(applies), run: () => run(stage, pane) });

  return [
    step("found", true, async () => {
      pane = await startAndFind(stage, driver, seat, place);
      await (seat.shared ? expectReady(pane) : passStartUnseen(pane));
    }),
    step("unknown", !states, staysUnknown),
    step("prompt", states, turns.reply),
    step("approve", states, turns.approve),
    step("deny", states, turns.deny),
    step("menu", seat.shared, ownMenu),
    step("question", states && driver.tools.question, turns.question),
    step("Esc", states, turns.interrupt),
    step("error", states, turns.providerError),
    step("retry", states, turns.retry),
    step("subagent", states && driver.tools.subagent, turns.subagent),
    step("read", states && driver.readable, readBack),
    step("ask, answer", true, seat.shared ? askAndAnswer : askInVain),
    step("killed", true, kill),
    step("resumed", !driver.screenOnly, resume),
  ];
}

async function startAndFind(
  stage: Stage,
  driver: Driver,
  seat: Seat,
  place: OutsidePlace,
): Promise<AgentPane> {
  await stage.install(driver);
  await seat.type(`${driver.command.join(" ")}\r`);
  const row = await until("the agent's row", async () => (await listAgents(stage))[0]);
  assert.deepEqual([row.agent, row.place], [driver.id, place]);
  return stage.adoptPane(driver, row.pane_id, stage.sandbox.projects[0], seat);
}

async function listAgents({ nagi }: Stage): Promise<AgentInfo[]> {
  return (await nagi.client.request("agent.list", {})).agents;
}

/** Answers start-up dialogs, which Nagi must take for neither work nor a turn's end. */
async function passStartUnseen(pane: AgentPane): Promise<void> {
  const { ready, startup = [] } = pane.controls;
  await until("the agent to take a prompt", async () => {
    const wasReady = ready.test(await pane.screen());
    await sleep(DRAW_MS);
    const screen = await pane.screen();
    const dialog = startup.find(({ shows }) => shows.test(screen));
    if (dialog) await pane.press(dialog.keys);
    return wasReady && !dialog;
  });
  pane.expectHistory(/((unknown|idle) )*/);
}

async function staysUnknown(stage: Stage, pane: AgentPane): Promise<void> {
  const cue = stage.cue("reply");
  await pane.prompt(cue);
  await until("the model to be asked", () => stage.model.isHolding(cue));
  await pane.expectStatus("unknown");
  assert((await pane.info()).blind_spot, "The row does not say what it cannot see");
  stage.model.release(cue);
  pane.conversationId = await pane.conversationWith(answerTo(cue));
  pane.expectHistory(NO_CHANGE);
  if (pane.driver.screenOnly) return;
  await pane.expectStoredConversation();
  assert((await stage.nagi.run("agent", "read", pane.id)).includes(answerTo(cue)));
}

async function askAndAnswer(stage: Stage, pane: AgentPane): Promise<void> {
  const asker = new Asker(stage, pane);
  const [reply, tool] = [asker.cue("reply"), asker.cue("tool")];
  asker.expectAnswer(await asker.ask(reply), reply);
  const { id, text } = await asker.expectQuestion(await asker.ask(tool));
  assert(text.includes(fileMadeBy(tool)), text);
  const { option = "1" } = pane.controls.approval;
  asker.expectAnswer(await asker.answer(option, "--question", id, "--wait"), tool);
}

async function askInVain(stage: Stage, pane: AgentPane): Promise<void> {
  const asker = new Asker(stage, pane);
  const cue = asker.cue("reply");
  expectExit(await asker.ask(cue), EXIT.person, /terminal/);
  expectExit(await asker.answer("1"), EXIT.person, /terminal/);
  assert(!(await pane.screen()).includes(promptFor(cue)));
}

/** Killed in mid-turn, it leaves no row. */
async function kill(stage: Stage, pane: AgentPane): Promise<void> {
  const { nagi, model } = stage;
  assert.equal((await listAgents(stage)).length, 1, "One agent has several rows");
  const cue = stage.cue("reply");
  await pane.prompt(cue);
  await until("the model to be asked", () => model.isHolding(cue));
  const { processes } = await nagi.client.request("watch.explain", {});
  const pid = String(processes.find(({ pane_id }) => pane_id === pane.id)?.pid);
  const group = Number(execFileSync("ps", ["-o", "pgid=", "-p", pid], { encoding: "utf8" }));
  assert(group > 1);
  process.kill(-group, "SIGKILL");
  await until("its row to go", async () => (await listAgents(stage)).length === 0);
  model.release(cue);
}

/** Its conversation goes on in a pane. */
async function resume(stage: Stage, pane: AgentPane): Promise<void> {
  const resumed = await stage.nagi.run("resume", pane.conversationId ?? "");
  const { pane_id, place, cwd } = JSON.parse(resumed).result.pane;
  assert.deepEqual([place, cwd], ["pane", pane.directory]);
  await stage.adoptPane(pane.driver, pane_id, cwd).waitForText(/(mock|answer)-\w+-/);
}
