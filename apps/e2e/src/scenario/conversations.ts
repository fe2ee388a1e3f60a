import assert from "node:assert/strict";
import { answerTo, type Cue, promptFor } from "../model/script.js";
import type { AgentPane } from "./agent-pane.js";
import type { Stage } from "./stage.js";
import { expectHeld, reply } from "./turns.js";
import { until } from "./until.js";

export const NO_CHANGE = /(?:)/;

/** Starts the agent from the pane's shell. */
export async function launch(
  stage: Stage,
  pane: AgentPane,
  line: string = pane.driver.command.join(" "),
): Promise<void> {
  await stage.nagi.run("pane", "run", pane.id, line);
  await expectReady(pane);
}

/** Answers start-up dialogs, and sees the agent idle with no `done` on the way. */
export async function expectReady(pane: AgentPane): Promise<void> {
  const { ready, startup = [] } = pane.controls;
  let answered = false;
  await until("the agent to take a prompt", async () => {
    const screen = await pane.screen();
    const dialog = startup.find(({ shows }) => shows.test(screen));
    if (dialog) {
      await pane.answer(dialog);
      await until("the dialog to close", async () => !dialog.shows.test(await pane.screen()));
      answered = true;
      return false;
    }
    if (!ready.test(screen)) return false;
    // Some agents draw their prompt first, and a dialog over it.
    const status = await pane.lastingStatus();
    return status === "idle" || status === "done";
  });
  if (answered) {
    // Nobody looked at the pane while its dialog was answered, so the end of that wait is news.
    await pane.see();
    pane.expectHistory(/((unknown|idle|working) )*(blocked (working )?)+(done )?idle /);
  } else {
    pane.expectHistory(/((unknown|idle|working) )*/);
  }
}

/** Gives the first turn of the new conversation. */
export async function newConversation(stage: Stage, pane: AgentPane): Promise<Cue> {
  const old = pane.conversationId;
  await pane.type(pane.controls.newConversation);
  await until("an empty conversation", async () => {
    const screen = await pane.screen();
    return pane.controls.ready.test(screen) && !/answer-\w+-\d/.test(screen);
  });
  await pane.expectStatus("idle");
  pane.expectHistory(NO_CHANGE);
  pane.conversationId = undefined;
  const cue = await reply(stage, pane);
  assert.notEqual(pane.conversationId, old, "The agent kept its conversation");
  return cue;
}

/** Ends the server and its panes, the hard way where that is possible, and starts it again. */
export async function restart({ nagi }: Stage): Promise<void> {
  // tmux keeps the panes of a killed server, which is `adoption`.
  await (nagi.engine === "tmux" ? nagi.stop() : nagi.crash());
  await nagi.start();
}

/** Sees a pane come back after a restart, in the conversation and directory that it had. */
export async function expectRestored(pane: AgentPane): Promise<void> {
  await pane.expectStoredConversation();
  await expectReady(pane);
  await pane.expectStoredConversation();
  assert.equal((await pane.info()).cwd, pane.directory);
}

/** Sees an earlier turn on screen, and that the next one goes into the same conversation. */
export async function expectConversation(
  stage: Stage,
  pane: AgentPane,
  earlier: Cue,
): Promise<void> {
  await pane.waitForText(answerTo(earlier));
  await reply(stage, pane);
}

/** Kills the server twice in one turn, which ends with nobody listening. The next server knows. */
export async function adoption(stage: Stage, pane: AgentPane): Promise<void> {
  const cue = stage.cue("reply");
  await pane.prompt(cue);
  await expectHeld(stage, pane, cue);
  pane.expectHistory(/working /);

  await stage.nagi.crash();
  await stage.nagi.start();
  await expectHeld(stage, pane, cue);
  pane.expectHistory(NO_CHANGE);

  await stage.nagi.crash();
  stage.model.release(cue);
  await pane.conversationWith(answerTo(cue));
  await stage.nagi.start();
  await pane.waitForText(answerTo(cue));
  await pane.expectStatus("done");
  await pane.expectStoredConversation();
  await pane.see();
  pane.expectHistory(/(done )?idle /);
}

/** One turn of an agent that is run without its terminal UI. Only the conversation can be known. */
export async function headlessTurn(stage: Stage, pane: AgentPane): Promise<void> {
  const cue = stage.cue("reply");
  await stage.nagi.run("pane", "run", pane.id, [...pane.driver.command, promptFor(cue)].join(" "));
  await until("the agent to ask the model", () => stage.model.isHolding(cue));
  pane.conversationId = await pane.conversationWith(promptFor(cue));
  await pane.expectStoredConversation();
  assert.equal((await pane.info()).agent, pane.driver.id);
  stage.model.release(cue);
  await pane.waitForText(answerTo(cue));
}
