import assert from "node:assert/strict";
import { answerTo, promptFor } from "../model/script.js";
import type { AgentPane } from "./agent-pane.js";
import type { Stage } from "./stage.js";
import { expectHeld, finish, reply } from "./turns.js";
import { until } from "./until.js";

/** Reads the last answer, the turns of the earlier steps, and a turn that is still running. */
export async function readBack(stage: Stage, pane: AgentPane): Promise<void> {
  const { nagi } = stage;
  const last = await reply(stage, pane);
  await until("the answer to be read", async () =>
    (await nagi.run("agent", "read", pane.id)).includes(answerTo(last)),
  );

  const { turns } = await nagi.client.request("agent.read", { target: pane.id, turns: 100 });
  const shown = JSON.stringify(turns);
  const outcomesOf = (kind: string): unknown[] =>
    turns.filter(({ prompt }) => prompt?.startsWith(`mock-${kind}-`)).map(({ outcome }) => outcome);
  assert.deepEqual(outcomesOf("reply"), ["answered", "interrupted", "answered"], shown);
  assert.deepEqual(outcomesOf("error"), ["failed"], shown);
  assert.deepEqual(outcomesOf("retry"), ["answered"], shown);
  assert(
    turns.every(({ prompt }) => /^mock-(?!child)\S+$/.test(prompt ?? "")),
    shown,
  );

  const running = stage.cue("reply");
  await pane.prompt(running);
  await expectHeld(stage, pane, running);
  const latest = await until("the running turn to be read", async () => {
    const read = await nagi.client.request("agent.read", { target: pane.id, turns: 1 });
    return read.turns.find(({ prompt }) => prompt === promptFor(running));
  });
  assert.equal(latest.outcome, undefined);
  await finish(stage, pane, running, /working /);
}
