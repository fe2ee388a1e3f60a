import {
  ApiError,
  ConnectionError,
  MAX_REQUEST_BYTES,
  type Params,
  type Result,
} from "@nagi/protocol/client";
import type { Command } from "commander";
import { CliError, complain, UsageError } from "../../output/failure.js";
import { nagiFor } from "../../output/help.js";
import { printJson } from "../../output/json.js";
import { printAnswer } from "../../output/printable.js";
import { clientFor, explained, pathsFor, requestId, showable } from "../request.js";
import { viewQuestion } from "../views/question.js";

export interface AskOptions {
  wait?: boolean;
  timeout?: number;
  json?: boolean;
}

export interface AnswerOptions extends AskOptions {
  deny?: boolean;
  question?: string;
}

type Ended = Result<"agent.ask">;

const EXIT_CODES: Record<Ended["outcome"], number> = {
  sent: 0,
  answered: 0,
  blocked: 3,
  failed: 4,
  interrupted: 4,
  exited: 5,
};
/** The refusals that mean the same to a script as an outcome does. */
const REFUSALS: Partial<Record<ApiError["code"], number>> = {
  agent_answer_unavailable: EXIT_CODES.blocked,
  agent_out_of_reach: EXIT_CODES.blocked,
  agent_not_found: EXIT_CODES.exited,
  agent_not_running: EXIT_CODES.exited,
};
/** The rest of a request needs far less room than this. */
const MAX_PROMPT_BYTES = MAX_REQUEST_BYTES - 1024;

export async function ask(
  command: Command,
  target: string,
  given: string,
  options: AskOptions,
): Promise<void> {
  const text = given === "-" ? await readInput() : given;
  if (Buffer.byteLength(JSON.stringify(text)) > MAX_PROMPT_BYTES) {
    throw new CliError(
      "The prompt is over the limit of 1 MiB, so nothing was typed. Put it in a file, and name that.",
    );
  }
  if (text.trim() === "") throw new CliError("The prompt is empty, so nothing was typed.");
  await exchange(command, "agent.ask", {
    target,
    text,
    wait: options.wait,
    timeout_ms: options.timeout,
  });
}

export async function answer(
  command: Command,
  target: string,
  key: string | undefined,
  options: AnswerOptions,
): Promise<void> {
  const { deny, question: question_id, wait, timeout: timeout_ms } = options;
  if ((key === undefined) !== (deny === true)) {
    throw new UsageError("Give either an option's key or --deny. (add --help for usage)");
  }
  await exchange(command, "agent.answer", { target, key, deny, question_id, wait, timeout_ms });
}

/** Stops at the limit, so that input with no end is refused too. */
async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > MAX_PROMPT_BYTES) break;
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Only an answer goes to stdout, also into a pipe. Everything else goes to stderr. */
async function exchange<M extends "agent.ask" | "agent.answer">(
  command: Command,
  method: M,
  params: Params<M>,
): Promise<void> {
  const id = requestId(command);
  const { json } = command.opts<AskOptions>();
  let result: Ended;
  try {
    result = await clientFor(command).request(method, params, { id });
  } catch (error) {
    const refused = error instanceof ApiError;
    const shown = refused && !json ? explained(command, error) : showable(command, error);
    if (!(shown instanceof CliError) && !refused) throw shown;
    complain((shown as Error).message);
    const noServer = error instanceof ConnectionError && error.code === "no_server";
    process.exitCode = (refused && REFUSALS[error.code]) || (noServer ? EXIT_CODES.exited : 1);
    return;
  }
  const { outcome, answer, question, reason, sent, pane_id } = result;
  process.exitCode = EXIT_CODES[outcome];
  if (json) return printJson({ id, result });
  if (outcome === "answered" && answer !== undefined) printAnswer(answer);
  if (reason) complain(sent ? reason : `${reason}, so nothing was typed`);
  if (question) complain(viewQuestion(question));
  if (!question?.options.length) return;
  const nagi = nagiFor(pathsFor(command).session);
  const answerable = await clientFor(command)
    .request("pane.get", { pane_id })
    .then(
      ({ pane }) => pane.answerable,
      () => false,
    );
  if (!answerable) return complain(`Answer it in its pane: ${nagi} attach ${pane_id}`);
  const [verb, choice] = question.truncated ? ["Decline", "--deny"] : ["Answer", "KEY"];
  complain(`${verb} with: ${nagi} agent answer ${pane_id} ${choice} --question ${question.id}`);
}
