import assert from "node:assert/strict";
import type { Question } from "@nagi/protocol/client";
import { answerTo, type Cue, promptFor } from "../model/script.js";
import type { AgentPane } from "./agent-pane.js";
import type { Ended } from "./nagi.js";
import type { Stage } from "./stage.js";

export const EXIT = { answered: 0, refused: 1, person: 3, failed: 4, gone: 5 } as const;

/** Works one agent as a script does, with `nagi agent ask` and `nagi agent answer`. */
export class Asker {
  constructor(
    readonly stage: Stage,
    readonly pane: AgentPane,
  ) {
    stage.model.tools = pane.driver.tools;
  }

  /** A cue that the model answers at once. */
  cue(kind: Cue["kind"]): Cue {
    return { ...this.stage.cue(kind), held: false };
  }

  ask(cue: Cue, ...options: string[]): Promise<Ended> {
    return this.stage.nagi.attempt(["agent", "ask", this.pane.id, promptFor(cue), ...options]);
  }

  answer(...args: string[]): Promise<Ended> {
    return this.stage.nagi.attempt(["agent", "answer", this.pane.id, ...args]);
  }

  /** Sees that a command printed this cue's answer and no other. */
  expectAnswer(ended: Ended, cue: Cue): void {
    expectExit(ended, EXIT.answered);
    if (this.pane.driver.readable)
      assert.deepEqual(ended.stdout.match(/answer-\S+/g), [answerTo(cue)]);
    else assert.match(ended.stdout + ended.stderr, /^Nagi cannot read what/);
  }

  /** Sees that a command stopped at a question, which the agent's fields hold too. */
  async expectQuestion(ended: Ended): Promise<Question> {
    expectExit(ended, EXIT.person);
    const { agent_status, question, answerable, summary } = await this.pane.info();
    assert.equal(agent_status, "blocked");
    assert(question && answerable && summary, `No question that can be answered: ${ended.stderr}`);
    assert(ended.stderr.includes(question.id), ended.stderr);
    return question;
  }
}

export function expectExit(ended: Ended, code: number, stderr = /(?:)/): void {
  assert(ended.code === code && stderr.test(ended.stderr), `Not ${code}: ${JSON.stringify(ended)}`);
}
