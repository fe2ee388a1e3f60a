import type { Result } from "@nagi/protocol/client";
import type { Command } from "commander";
import { CliError, complain } from "../../output/failure.js";
import { printJson } from "../../output/json.js";
import { printAnswer } from "../../output/printable.js";
import { request, requestId } from "../request.js";

export interface ReadOptions {
  turns?: number;
  json?: boolean;
}

type Turn = Result<"agent.read">["turns"][number];

/** Prints text even into a pipe, so that an answer can be passed on. Remarks go to stderr. */
export async function read(command: Command, target: string, options: ReadOptions): Promise<void> {
  const result = await request(command, "agent.read", { target, turns: options.turns });
  if (options.json) return printJson({ id: requestId(command), result });
  const { turns } = result;
  const last = turns.at(-1);
  if (!last) throw new CliError(`The agent's transcript has no turn that can be read.`);
  if (options.turns !== undefined) return printAnswer(turns.map(viewTurn).join("\n\n"));

  const answer = turns[0]?.answer;
  const remark = `The last turn ${endOf(last)}`;
  if (answer === undefined) throw new CliError(`The agent has given no answer. ${remark}`);
  if (turns.length > 1) complain(`This answer is from an earlier turn. ${remark}`);
  else if (last.outcome !== "answered") complain(remark);
  printAnswer(answer);
}

function viewTurn(turn: Turn): string {
  const { prompt, answer, outcome } = turn;
  const end = outcome === "answered" ? undefined : `[The turn ${endOf(turn)}]`;
  return [prompt?.trimEnd().replace(/^/gm, "> "), answer?.trimEnd(), end]
    .filter(Boolean)
    .join("\n\n");
}

function endOf({ outcome, error }: Turn): string {
  if (outcome === "failed") return error ? `failed: ${error}` : "failed.";
  if (outcome === "interrupted") return "was interrupted.";
  return outcome ? "ended with no text." : "has not ended.";
}
