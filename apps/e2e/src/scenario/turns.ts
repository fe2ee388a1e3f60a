import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  answerTo,
  type Cue,
  childOf,
  fileMadeBy,
  PROVIDER_ERROR,
  promptFor,
} from "../model/script.js";
import type { AgentPane } from "./agent-pane.js";
import type { Stage } from "./stage.js";
import { until, within } from "./until.js";

/** A dialog can open before the pane was seen working. */
export const ONE_DIALOG = /(working )?blocked working /;

const DOUBLE_KEY_MS = 8000;

/** Sees that the pane is working while the model holds back its answer. */
export async function expectHeld({ model }: Stage, pane: AgentPane, cue: Cue): Promise<void> {
  await until(`the model to be asked about ${promptFor(cue)}`, () => model.isHolding(cue));
  await pane.expectStatus("working");
}

/** Sees that the turn has ended once and for good, and in the conversation that it began in. */
export async function expectEnded(stage: Stage, pane: AgentPane, history = /done /): Promise<void> {
  await pane.expectStatus("done");
  pane.expectHistory(history);
  if (stage.hasIntegration(pane.driver)) await pane.expectStoredConversation();
  else assert.equal((await pane.info()).agent_session, undefined);
  await pane.see();
  pane.expectHistory(/idle /);
}

/** Lets a held turn finish. Until then the pane must have gone through `history` and no more. */
export async function finish(
  stage: Stage,
  pane: AgentPane,
  cue: Cue,
  history: RegExp,
): Promise<void> {
  await expectHeld(stage, pane, cue);
  pane.expectHistory(history);
  stage.model.release(cue);
  await pane.waitForText(answerTo(cue));
  const conversation = await pane.conversationWith(promptFor(cue));
  pane.conversationId ??= conversation;
  assert.equal(conversation, pane.conversationId, "The agent has changed conversations");
  await expectEnded(stage, pane);
}

export async function reply(stage: Stage, pane: AgentPane): Promise<Cue> {
  const cue = stage.cue("reply");
  await pane.prompt(cue);
  await finish(stage, pane, cue, /working /);
  return cue;
}

export async function approve(stage: Stage, pane: AgentPane): Promise<void> {
  const cue = stage.cue("tool");
  const { shows, approve: keys } = pane.controls.approval;
  await pane.prompt(cue);
  await pane.answer({ shows, keys });
  await finish(stage, pane, cue, ONE_DIALOG);
  assert(existsSync(join(pane.directory, fileMadeBy(cue))), "The approved command did not run");
}

export async function deny(stage: Stage, pane: AgentPane): Promise<void> {
  const cue = stage.cue("tool");
  const { shows, deny: keys, confirmDenial, afterDenial } = pane.controls.approval;
  await pane.prompt(cue);
  await pane.answer({ shows, keys });
  if (confirmDenial) await pane.answer(confirmDenial);
  if (afterDenial === "turn-goes-on") {
    await finish(stage, pane, cue, ONE_DIALOG);
  } else {
    // The agent may wind the turn up before it stops.
    await expectEnded(stage, pane, /(working )?blocked (working )?done /);
  }
  assert(!existsSync(join(pane.directory, fileMadeBy(cue))), "The denied command ran");
}

export async function question(stage: Stage, pane: AgentPane): Promise<void> {
  assert(pane.controls.question);
  const { dialogs, toggleMode } = pane.controls.question;
  if (toggleMode) {
    await pane.press(toggleMode.keys);
    await pane.waitForText(toggleMode.shows);
  }
  const cue = stage.cue("question");
  await pane.prompt(cue);
  for (const dialog of dialogs) await pane.answer(dialog);
  await finish(stage, pane, cue, new RegExp(`(working )?(blocked working ){1,${dialogs.length}}`));
  if (toggleMode) await pane.press(toggleMode.keys);
}

export async function interrupt(stage: Stage, pane: AgentPane): Promise<void> {
  const cue = stage.cue("reply");
  await pane.prompt(cue);
  await expectHeld(stage, pane, cue);
  pane.expectHistory(/working /);
  await pressInterrupt(stage, pane, cue);
  await expectEnded(stage, pane);
  await afterInterrupt(stage, pane, cue);
}

export async function afterInterrupt(stage: Stage, pane: AgentPane, cue: Cue): Promise<void> {
  stage.model.release(cue);
  if (pane.controls.returnsPrompt) await pane.press(pane.controls.clearDraft ?? ["ctrl+u"]);
}

export async function pressInterrupt(stage: Stage, pane: AgentPane, cue: Cue): Promise<void> {
  await until("the agent to hang up on the model", async () => {
    await pane.press(pane.controls.interrupt);
    // A double Esc that a busy agent reads too far apart, or both at once, does nothing.
    const hungUp = (): boolean => !stage.model.isHolding(cue);
    return pane.controls.interrupt.length === 1 || (await within(DOUBLE_KEY_MS, hungUp));
  });
}

export async function providerError(stage: Stage, pane: AgentPane): Promise<void> {
  const cue = stage.cue("error");
  await pane.prompt(cue);
  await expectHeld(stage, pane, cue);
  pane.expectHistory(/working /);
  stage.model.release(cue);
  // A narrow pane may wrap it on either side of the hyphen.
  await pane.waitForText(PROVIDER_ERROR.replace("-", "\\W+"));
  await expectEnded(stage, pane);
}

export async function retry(stage: Stage, pane: AgentPane): Promise<void> {
  const cue = stage.cue("retry");
  await pane.prompt(cue);
  await finish(stage, pane, cue, /working /);
  assert.equal(stage.model.refusals(cue), 1, "The model refused nothing, so nothing was retried");
}

export async function subagent(stage: Stage, pane: AgentPane): Promise<void> {
  const { approval, background } = pane.controls.subagent ?? {};
  const cue = stage.cue("subagent");
  const child = childOf(cue);
  await pane.prompt(cue);
  if (approval) await pane.answer(approval);
  const history = approval ? ONE_DIALOG : /working /;
  if (background) {
    // The parent has nothing more to say, but the work is not done.
    stage.model.release(cue);
    await pane.waitForText(answerTo(cue));
  }
  await expectHeld(stage, pane, child);
  if (stage.hasIntegration(pane.driver)) await pane.expectStoredConversation();
  if (background) {
    pane.expectHistory(history);
    stage.model.release(child);
    await expectEnded(stage, pane);
  } else {
    stage.model.release(child);
    await finish(stage, pane, cue, history);
  }
}
