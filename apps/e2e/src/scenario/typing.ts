import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { answerTo, fileMadeBy } from "../model/script.js";
import type { AgentPane } from "./agent-pane.js";
import { NO_CHANGE } from "./conversations.js";
import type { Stage } from "./stage.js";
import { expectEnded, expectHeld, finish, ONE_DIALOG } from "./turns.js";
import { until } from "./until.js";

export const DRAFT = "a-draft-for-later";
const STRAY_TEXT = "Stop, do not run that";

async function expectRefused({ nagi }: Stage, pane: AgentPane): Promise<void> {
  await assert.rejects(nagi.run("pane", "run", pane.id, STRAY_TEXT), /agent_takes_no_text/);
}

export async function clearDraft(pane: AgentPane): Promise<void> {
  await pane.waitForText(DRAFT);
  await pane.press(pane.controls.clearDraft ?? ["ctrl+u"]);
  await until("the draft to go", async () => !(await pane.screen()).includes(DRAFT));
}

/** An approval opens while the user is typing the next prompt. */
export async function dialogOverTypedText(stage: Stage, pane: AgentPane): Promise<void> {
  const cue = stage.cue("late");
  const { shows, approve, waitsForDraft, dropsDraft } = pane.controls.approval;
  await pane.prompt(cue);
  await expectHeld(stage, pane, cue);
  await stage.nagi.run("pane", "send-text", pane.id, DRAFT);
  await pane.waitForText(DRAFT);
  stage.model.release(cue);
  await pane.waitForText(shows);
  await pane.expectStatus("blocked");
  pane.expectHistory(/working blocked /);
  await expectRefused(stage, pane);

  if (waitsForDraft) await clearDraft(pane);
  await pane.answer({ shows, keys: approve });
  await pane.waitForText(answerTo(cue));
  await expectEnded(stage, pane, /(working )?done /);
  if (!waitsForDraft && !dropsDraft) await clearDraft(pane);
}

/** `pane run` must neither answer an approval nor leave its text behind. */
export async function runAtApproval(stage: Stage, pane: AgentPane): Promise<void> {
  const cue = stage.cue("tool");
  const { shows, approve } = pane.controls.approval;
  await pane.prompt(cue);
  await pane.waitForText(shows);
  await expectRefused(stage, pane);
  await pane.expectStatus("blocked");
  assert(!existsSync(join(pane.directory, fileMadeBy(cue))), "The command ran unapproved");
  await pane.answer({ shows, keys: approve });
  await finish(stage, pane, cue, ONE_DIALOG);
  assert(!(await pane.screen()).includes(STRAY_TEXT), "The refused text was typed");
}

/** A menu that the user opens and closes is neither a question nor a turn. */
export async function ownMenu(stage: Stage, pane: AgentPane): Promise<void> {
  const { command, shows, unguarded } = pane.controls.menu;
  await pane.type(command);
  await pane.waitForText(shows);
  await pane.expectStatus("idle");
  if (!unguarded) await expectRefused(stage, pane);
  await pane.press(["esc"]);
  await until("the menu to close", async () => !shows.test(await pane.screen()));
  await pane.expectStatus("idle");
  pane.expectHistory(NO_CHANGE);
}
