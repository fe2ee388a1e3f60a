import { once } from "node:events";
import { ApiError, type Result } from "@nagi/protocol";
import { questionOf } from "../model/turn.js";
import type { Client } from "../socket/client-connection.js";
import { type InTurn, takeTurns } from "../support/turns.js";
import { answerDialog } from "../tracking/asking/answer.js";
import { type Ending, Exchange, LEFT } from "../tracking/asking/exchange.js";
import { promptOf, typePrompt } from "../tracking/asking/prompt.js";
import { awaitBeginning, awaitEnd, turnAfterNow } from "../tracking/asking/turn.js";
import type { Knowledge } from "../tracking/senses.js";
import type { TrackedAgent } from "../tracking/tracked-agent.js";
import { guestTerminalOf, type Pane } from "../workspaces/pane.js";
import type { Handlers } from "./handlers.js";

const SENT: Ending = { outcome: "sent" };

/** The methods that type at an agent for a caller, and wait for what comes of it. */
export function askingMethods(
  findAgent: (target: string) => Pane,
  knowledge: Knowledge,
): Handlers<"agent.ask" | "agent.answer"> {
  /** Callers take turns at an agent. An answer never waits behind a prompt, which may wait for it. */
  const queues = new WeakMap<TrackedAgent, Record<"prompts" | "answers", InTurn>>();

  function queuesOf(agent: TrackedAgent): Record<"prompts" | "answers", InTurn> {
    const found = queues.get(agent) ?? { prompts: takeTurns(), answers: takeTurns() };
    queues.set(agent, found);
    return found;
  }

  /** Runs an exchange until it ends, its time is up or its caller has gone. */
  async function run(
    { target, timeout_ms }: { target: string; timeout_ms?: number },
    client: Client,
    work: (exchange: Exchange) => Promise<Ending>,
  ): Promise<Result<"agent.ask">> {
    const pane = findAgent(target);
    if (pane.guest) await guestTerminalOf(pane).refresh();
    const { agent } = pane;
    const controller = new AbortController();
    const { signal } = controller;
    const exchange = new Exchange(agent, knowledge, signal);
    function giveUp(): void {
      const how = exchange.sent ? "waiting for the turn's end" : "with nothing typed";
      controller.abort(new ApiError("timeout", `timed out ${how}`));
    }
    const cancel = timeout_ms === undefined ? undefined : agent.clock.after(timeout_ms, giveUp);
    const aborted = once(signal, "abort").then(() => Promise.reject(signal.reason));
    const letGo = client.hold(giveUp);
    try {
      const ending = await Promise.race([work(exchange), aborted]).catch((error) => {
        // Its terminal was closed in the middle of a step.
        if (!agent.watched) return LEFT;
        throw error;
      });
      return { type: "agent_turn", pane_id: agent.id, sent: exchange.sent, ...ending };
    } finally {
      cancel?.();
      letGo();
    }
  }

  return {
    "agent.ask": ({ text, wait = true, ...params }, client) =>
      run(params, client, async (exchange) => {
        const prompt = promptOf(text);
        return queuesOf(exchange.agent).prompts(async () => {
          exchange.signal.throwIfAborted();
          const turn = await typePrompt(exchange, prompt);
          if ("outcome" in turn) return turn;
          return (await awaitBeginning(exchange, turn)) ?? (wait ? awaitEnd(exchange, turn) : SENT);
        });
      }),

    "agent.answer": ({ wait, ...params }, client) =>
      run(params, client, async (exchange) => {
        const turn = wait && (await turnAfterNow(exchange));
        // Of two callers who answer at once, the second must not reach the next dialog.
        const question_id =
          params.question_id ??
          (exchange.agent.state.dialog && questionOf(exchange.agent.state)?.id);
        await queuesOf(exchange.agent).answers(() =>
          answerDialog(exchange, { ...params, question_id }),
        );
        return turn ? awaitEnd(exchange, turn) : SENT;
      }),
  };
}
