import assert from "node:assert/strict";
import type { Driver } from "../driver.js";
import type { Cue } from "../model/script.js";
import type { AgentPane } from "./agent-pane.js";
import * as conversations from "./conversations.js";
import type { Engine } from "./nagi.js";
import { readBack } from "./reading.js";
import type { Stage } from "./stage.js";
import * as turns from "./turns.js";
import * as typing from "./typing.js";

/** One run of the scenario. */
interface Variant {
  driver: Driver;
  engine: Engine;
  /** False leaves the state to the screen rules, and no conversation to restore. */
  integration: boolean;
  columns: number;
}

export interface Step {
  name: string;
  applies: boolean | "needs-login";
  run: () => Promise<unknown>;
}

/** The scenario, in order. Every variant lists the same steps. */
export async function scenarioSteps(stage: Stage, variant: Variant): Promise<Step[]> {
  const { driver, engine, integration, columns } = variant;
  const ui = driver.controls !== "headless" || "needs-login";
  const restores = integration && ui;
  const offers = (tool: unknown): Step["applies"] => (ui === true ? Boolean(tool) : ui);
  const pane = await stage.openPane(driver, { columns });
  let lastTurn: Cue | undefined;

  const step = (
    name: string,
    applies: Step["applies"],
    run: (stage: Stage, pane: AgentPane) => Promise<unknown>,
  ): Step => ({ name, applies, run: () => run(stage, pane) });

  return [
    step("install", integration, () => stage.install(driver)),
    step("launch", ui, conversations.launch),
    step("prompt", true, ui === true ? turns.reply : conversations.headlessTurn),
    step("approve", ui, turns.approve),
    step("deny", ui, turns.deny),
    step("typed ahead", ui, typing.dialogOverTypedText),
    step("run at dialog", ui, typing.runAtApproval),
    step("menu", ui, typing.ownMenu),
    step("question", offers(driver.tools.question), turns.question),
    step("Esc", ui, turns.interrupt),
    step("error", ui, turns.providerError),
    step("retry", ui, turns.retry),
    step("subagent", offers(driver.tools.subagent), turns.subagent),
    step("read", integration && offers(driver.readable), readBack),
    step("new session", ui, async () => {
      lastTurn = await conversations.newConversation(stage, pane);
    }),
    step("adoption", engine === "tmux" && restores, conversations.adoption),
    step("restart", restores, async () => {
      await conversations.restart(stage);
      await conversations.expectRestored(pane);
    }),
    step("conversation", restores, () => {
      assert(lastTurn);
      return conversations.expectConversation(stage, pane, lastTurn);
    }),
  ];
}
